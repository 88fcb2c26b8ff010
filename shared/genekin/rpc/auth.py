"""The API token."""

import hmac


def authorized(token: str | None, authorization: str | None) -> bool:
    """Whether an Authorization header carries the token; without a token, anything passes."""
    if token is None:
        return True
    scheme, _, given = (authorization or "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(
        given.strip().encode(errors="replace"), token.encode()
    )
