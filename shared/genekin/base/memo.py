"""Results that are worked out once, and kept with the object that they are about."""

import functools
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """Takes no lock, and where threads race, all get the first result.

        That of Python 3.11 has one lock for all instances: a thread that waits for a part of the
        corpus to be built would stall every other, the builder included.
        """

        def __get__(self, owner, _=None):
            if owner is None:
                return self
            return owner.__dict__.setdefault(self.attrname, self.func(owner))


def kept_with_first(most: int) -> Callable[[Function], Function]:
    """An `lru_cache` that lives on the first argument, so that a replaced corpus is let go."""

    def decorate(function: Function) -> Function:
        key = f"{function.__module__}.{function.__name__}"

        @wraps(function)
        def call(owner: object, *arguments: object) -> Any:
            if key not in owner.__dict__:
                owner.__dict__[key] = lru_cache(most)(partial(function, owner))
            return owner.__dict__[key](*arguments)

        return cast("Function", call)

    return decorate
