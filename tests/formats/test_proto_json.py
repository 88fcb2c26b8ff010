import json
import math
import random

import pytest
from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field

from genekin.base.errors import InputError
from genekin.formats.json_printer import to_json
from genekin.formats.proto_json import from_json, map_value
from genekin.v1 import coordinator_pb2
from genekin.v1.gene_list_pb2 import GeneListRequest
from genekin.v1.ranking_pb2 import BatchRequest, Hit, SearchRequest, SearchResponse

METHODS = list(coordinator_pb2.DESCRIPTOR.services_by_name["Coordinator"].methods)
TEXTS = ["", "PSMA1", 'a "b" \\ \n\x00', "<b>é漢😀</b>", ":", "]}[{,", "\x1f\x7f" * 99]
FINITE = [0.0, 0.1, -1 / 3, 1e-30, 12345678.0, 99.95]


def random_fields(descriptor, rng, numbers):
    def one(field):
        if field.message_type:
            return random_fields(field.message_type, rng, numbers)
        choices = {
            Field.TYPE_STRING: TEXTS,
            Field.TYPE_INT32: [0, 7, 300, -1, -(2**31), 2**31 - 1],
            Field.TYPE_BOOL: [True, False],
            Field.TYPE_BYTES: [b"", b"\xff\x00a"],
            Field.TYPE_FLOAT: numbers,
            Field.TYPE_DOUBLE: [*numbers, 1e-300],
        }
        return rng.choice(choices.get(field.type, [0, 7, 2**31 - 1]))

    def value(field):
        if map_value(field):
            key, entry = field.message_type.fields
            return {one(key): one(entry) for _ in range(2)}
        return [one(field) for _ in range(rng.randrange(3))] if field.is_repeated else one(field)

    return {field.name: value(field) for field in descriptor.fields if rng.random() < 0.7}


def random_messages(descriptor, numbers):
    kind, rng = message_factory.GetMessageClass(descriptor), random.Random(0)
    return [kind(), *(kind(**random_fields(descriptor, rng, numbers)) for _ in range(20))]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_responses_print_as_protobuf_prints_them(method):
    for message in random_messages(method.output_type, [*FINITE, math.nan, math.inf, -math.inf]):
        expected = json_format.MessageToDict(
            message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )
        assert json.loads(to_json(message)) == expected


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_requests_are_read_back_from_either_spelling(method):
    for message in random_messages(method.input_type, FINITE):
        for own_names in (True, False):
            text = json_format.MessageToJson(message, preserving_proto_field_name=own_names)
            assert from_json(text.encode(), type(message)) == message


def test_fields_print_in_the_order_of_the_proto():
    assert list(json.loads(to_json(Hit())))[:3] == ["rank", "gene_id", "symbol"]


def test_a_field_of_a_newer_release_is_left_out():
    hit = Hit.FromString(Hit(rank=3).SerializeToString() + b"\xf8\x07\x01")
    printed = json.loads(to_json(SearchResponse(hits=[hit, Hit(rank=4)], node="x")))
    assert [hit["rank"] for hit in printed["hits"]] == [3, 4]
    assert printed["node"] == "x"


def test_null_is_unset_and_a_whole_float_is_an_integer():
    assert from_json(b'{"species": null, "top": 10.0}', SearchRequest) == SearchRequest(top=10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "not valid UTF-8 JSON"),
        (b'{"species": "\xff"}', "not valid UTF-8 JSON"),
        (b'{"species": "\\ud800"}', "not valid UTF-8 JSON"),
        (b"[]", "The request must be an object"),
        (b'{"gene": []}', "Unknown field 'gene'. The fields are: species, sets,"),
        (b'{"sets": [{"nom": 1}]}', r"Unknown field 'sets\[0\].nom'"),
        (b'{"sets": [{"genes": "PSMA1"}]}', r'genes must be a list in \[ \], not "PSMA1"'),
        (b'{"sets": [{"genes": ["A", 7157]}]}', r"genes\[1\] must be text in quotes, not 7157"),
        (b'{"sets": [null]}', "must be an object"),
        (b'{"top": 1.5}', "top must be a whole number"),
        (b'{"top": true}', "top must be a whole number"),
        (b'{"top": 2147483648}', "32 bits"),
        (b'{"all_hits": "no"}', "true or false"),
    ],
)
def test_a_wrong_request_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        from_json(text, BatchRequest)


def test_bytes_are_base64_and_nothing_else():
    assert from_json(b'{"content": "UFNN\\nQTE=\\n"}', GeneListRequest).content == b"PSMA1"
    for text in ["PSMA1", "A,B,C,D", "é"]:
        with pytest.raises(InputError, match="content must be base64"):
            from_json(json.dumps({"content": text}).encode(), GeneListRequest)
