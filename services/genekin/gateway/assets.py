"""What the served page and the offline report are both made of."""

from importlib.metadata import distribution
from pathlib import Path

STATIC = Path(__file__).parent / "static"

# Plotly adds an empty <style> element and fills it through the CSS object model.
EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"

POLICY = (
    f"default-src 'none'; script-src 'self'; style-src 'self' {EMPTY_STYLE}; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)


def plotly_script() -> bytes:
    """plotly.js, as its Python package ships it. The package itself is never imported."""
    script = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return Path(str(script)).read_bytes()
