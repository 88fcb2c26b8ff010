"""Every command through every interface, at the usual size and ten times it.

    python -m tests.benchmarks.wide [CORPUS] [--part NAME]... [--only WORD] [--through NAME]...

The default corpus is the bundled example. Input is drawn at random, anew for each call. The table
of milliseconds goes to --out as it is made. The command line's time is a cold start. One part
takes a few minutes, and seconds with `--through python`.
"""

import argparse
import json
import re
import subprocess
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from google.protobuf.json_format import MessageToDict

import genekin
from deploy.stack.process import scratch_folder
from deploy.stack.stack import GENEKIN
from genekin.base.memo import cached_property
from genekin.bundled.locate import locate_corpus
from genekin.gateway.routes import ROUTES
from tests.benchmarks.timing import timed
from tests.benchmarks.wide_cases import PARTS, Inputs
from tests.servers import Http, grpc_url, running_serve

INTERFACES = {"python": "Python", "grpc": "gRPC", "http": "HTTP", "cli": "Command line"}
# In milliseconds. A slow call is timed once, and a very slow one needs no warming up.
SLOW, VERY_SLOW = 500, 10_000


class Recorder:
    """A coordinator that keeps the calls made of it, so that they can be sent again as JSON."""

    def __init__(self, coordinator):
        self._coordinator, self.calls = coordinator, []

    def __getattr__(self, method):
        def call(request):
            self.calls.append((method, MessageToDict(request)))
            return getattr(self._coordinator, method)(request)

        return call


class Interfaces:
    """Each method takes a case and its arguments, and gives the milliseconds."""

    def __init__(self, corpus, folder, stack):
        self.path, self.folder, self.stack = corpus.folder.path, folder, stack
        self.local = genekin.connect(self.path)
        self.megabytes = 0

    @cached_property
    def server(self):
        return self.stack.enter_context(running_serve(self.path, self.folder))

    @cached_property
    def remote(self):
        return self.stack.enter_context(genekin.connect(grpc_url(self.server)))

    def ask(self, kin, case, arguments):
        if case.command == "partners":
            return kin.partners(arguments["genes"])
        result = getattr(kin, case.command)(**case.options, **arguments)
        if case.out:
            result.save(self.folder / f"out.{case.out}")
        return sum(1 for _ in result) if case.command == "batch" else result

    def python(self, case, arguments):
        return timed(self.ask, self.local, case, arguments)[0]

    def grpc(self, case, arguments):
        return timed(self.ask, self.remote, case, arguments)[0]

    def http(self, case, arguments):
        self.ask(genekin.Client(recorder := Recorder(self.local.coordinator)), case, arguments)
        routes, total = {route.method.name: route for route in ROUTES}, 0
        with Http(self.server.port) as http:
            for method, body in recorder.calls:
                route = routes[method]
                ms, answer = timed(
                    http.send, route.verb, route.path, body if route.has_body else None
                )
                if answer.status != 200:
                    raise genekin.GenekinError(json.loads(answer.content)["detail"])
                total += ms
        return total

    def cli(self, case, arguments):
        given = case.options | arguments
        named = given.pop("genes") if isinstance(given.get("genes"), list) else []
        out = self.folder / f"out.{case.out or ('html' if case.command == 'report' else 'tsv')}"
        options = flags(given | {"corpus": self.path, "out": out})
        return self.run(case.command, *options, "--", *named)

    def run(self, *arguments):
        """Also notes the command's own memory, without the corpus' shared pages."""
        with (log := self.folder / "log.txt").open("w") as file:
            start, self.megabytes = time.perf_counter(), 0
            process = subprocess.Popen([GENEKIN, *arguments], stdout=file, stderr=file)
            watched = psutil.Process(process.pid)
            while process.poll() is None:
                memory = watched.memory_info()
                self.megabytes = max(self.megabytes, (memory.rss - memory.shared) / 2**20)
                time.sleep(0.02)
        if process.returncode:
            kind = genekin.InputError if process.returncode == 2 else genekin.GenekinError
            raise kind(log.read_text()[-300:])
        return 1e3 * (time.perf_counter() - start)


def flags(options):
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, values in options.items()
        for value in (values if isinstance(values, list) else [values])
    ]


def typical_ms(call, case, once=False):
    """A few random genes may have no data for the command; those are drawn again."""

    def draw_and_call():
        for _ in range(4):
            with suppress(genekin.InputError):
                return call(case, case.draw())
        return call(case, case.draw())

    first = draw_and_call()
    if once or first > VERY_SLOW:
        return first
    return median(draw_and_call() for _ in range(1 if first > SLOW else 5))


def command_rows(cases, interfaces, through):
    for case in cases:
        name = " ".join(
            [case.command, *flags(case.options), *[f"--out=.{case.out}"] * bool(case.out)]
        )
        calls = {
            way: partial(typical_ms, getattr(interfaces, way), case, once=way == "cli")
            for way in through
            if not (case.out and way in ("grpc", "http"))
        }
        yield name, case.size, calls


def corpus_rows(inputs, interfaces):
    """Adding to a corpus, comparing it with its base, and handing it on."""
    base, folder, run = interfaces.path, interfaces.folder, interfaces.run

    def add_study(samples):
        matrix, out = inputs.matrix(samples), folder / f"with{samples}"
        study = {"name": "added", "species": inputs.first, "values": "log_ratio"}
        return timed(lambda: genekin.add_study(matrix, out, base=base, **study))[0]

    def add_network(pairs):
        genes = inputs.genes(15_000)
        lines = ("\t".join(inputs.rng.sample(genes, 2)) for _ in range(pairs))
        (network := inputs.file("tsv")).write_text("\n".join(["a\tb", *lines]))
        (manifest := inputs.file("toml")).write_text(
            f'base = "{base}"\n[species.{inputs.first}]\nnetworks = [{{ path = "{network}" }}]\n'
        )
        return run("corpus", "build", manifest, f"--out={folder / f'with{pairs}'}")

    def compare(number):
        sets = inputs.sets("evaluate", number).draw()["sets"]
        return run("evaluate", f"--corpus={base}", f"--against={base}", f"--sets={sets}")

    for samples in (30, 300):
        yield "add_study", f"{samples} samples", {"python": partial(add_study, samples)}
    for pairs in (100_000, 1_000_000):
        yield "corpus build, a network", f"{pairs:,} pairs", {"cli": partial(add_network, pairs)}
    for number in (200, 2_000):
        yield "evaluate --against", f"{number:,} sets", {"cli": partial(compare, number)}
    packed = folder / "corpus.genekin"
    yield "corpus pack", "", {"cli": partial(run, "corpus", "pack", base, f"--out={packed}")}
    unpack = partial(run, "corpus", "unpack", packed, f"--out={folder / 'unpacked'}")
    yield "corpus unpack", "", {"cli": unpack}


def measure(rows, interfaces, through, write):
    """`growth` is the time over that of the row above, which is the same case at a smaller size."""
    write("| Command | Size |", *(f"{INTERFACES[way]} |" for way in through), "MB | Growth |")
    write("|---|---|" + "--:|" * (len(through) + 2))
    above = {}
    for name, size, calls in rows:
        times, refusals, interfaces.megabytes = {}, [], 0
        for way in filter(calls.get, through):
            try:
                times[way] = calls[way]()
            except genekin.GenekinError as error:
                refusals.append(f"{INTERFACES[way]}: {' '.join(str(error).split())}")
        cells = [f"{ms:,.{int(ms < 10)}f}" if (ms := times.get(way)) else "" for way in through]
        key, first = (name, re.sub(r"[\d,]+|all|small|large", "", size)), next(iter(times), None)
        growth = f"{times[first] / above[key][first]:.1f}" if first in above.get(key, ()) else ""
        above = {key: times}
        megabytes = f"{interfaces.megabytes:.0f}" if interfaces.megabytes else ""
        write(
            "|",
            " | ".join([f"`{name}`", "; ".join([size, *refusals]), *cells, megabytes, growth]),
            "|",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?")
    parser.add_argument("--part", action="append", choices=[*PARTS, "corpus"])
    parser.add_argument("--only", default="", help="only the rows that have this text")
    parser.add_argument("--through", action="append", choices=INTERFACES)
    parser.add_argument("--out", type=Path, default=Path("build/bench/wide.md"))
    args = parser.parse_args()
    corpus, through = locate_corpus(args.corpus), args.through or list(INTERFACES)
    if through != ["python"]:
        # A cold start is timed once, so it must not have a part of the bundled corpus to build.
        corpus.complete()
    args.out.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder() as folder, ExitStack() as stack, args.out.open("w") as out:

        def write(*words):
            print(*words, flush=True)
            print(*words, file=out, flush=True)

        interfaces = Interfaces(corpus, folder, stack)
        inputs = Inputs(corpus, folder)
        write(f"Milliseconds on {corpus.info.name} {corpus.version}. MB is the command's memory.")
        for part in args.part or [*PARTS, "corpus"]:
            write(f"\n## {part}\n")
            if part == "corpus":
                rows = corpus_rows(inputs, interfaces)
            else:
                rows = command_rows(PARTS[part](inputs), interfaces, through)
            chosen = (row for row in rows if args.only in f"{row[0]} {row[1]}")
            measure(chosen, interfaces, through, write)


if __name__ == "__main__":
    main()
