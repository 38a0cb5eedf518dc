"""A short digest of a tool's answers, which tells whether another version of it segments alike."""

import zlib
from collections.abc import Callable

# Ambiguities, names and new words. There is no Latin text: versions differ on codes, but the rules settle
# those. Saved models hold the digest, so this text must never change.
_PROBE = (
    "他说的确实在理，产品和服务都好。研究生命起源的学生会在南京市长江大桥下开会。"
    "乒乓球拍卖完了，结合成分子时才能发现问题。欧阳明远和司徒小兰从乌鲁木齐飞往呼和浩特。"
    "检修码垛臂时极片辊压后出现波浪边。央行下调存款准备金率，三季度净利润同比增长两成。"
    "患者反复头晕乏力，口服阿莫西林后好转。這家餐廳的服務態度還不錯，我們下個星期再來。"
)
_STRIDES = range(1, 40)


def fingerprint(cut: Callable[[str], list[str]]) -> str:
    """The probe is also read in many other orders, which reaches far more of the tool's statistics."""
    text = "".join(_PROBE[start::stride] for stride in _STRIDES for start in range(stride))
    return f"{zlib.crc32(' '.join(cut(text)).encode()):08x}"
