"""Reading a gap's constraint, as `text.rules.constraint` makes it: in kernels, arrays and tensors alike."""

from typing import Any

from numba.extending import register_jitable


@register_jitable
def verdict_of(constraint: Any) -> Any:
    """FREE, FORBID or FORCE."""
    return constraint % 4


@register_jitable
def priority_of(constraint: Any) -> Any:
    """Which rule or entry decided."""
    return constraint // 4
