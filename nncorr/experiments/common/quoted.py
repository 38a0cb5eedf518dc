"""What the two papers print, to be shown beside our figures. Nothing here is measured."""

WORDS = {
    "zx": {"train": 67_648, "test": 34_336},
    "ef": {"train": 60_361, "test": 27_104},
    "pku": {"train": 1_109_947, "test": 104_372},
    "msr": {"train": 2_368_391, "test": 106_873},
}
"""Sizes from the first paper's table 1, and of the official SIGHAN 2005 files."""

# The first paper: Wu, Tang, Li and Wang. Each pair is F1 and OOV recall.

SENTENCES = {"zx": {"train": 2209, "test": 1214}, "ef": {"train": 2318, "test": 1000}}
OOV_RATES = {
    "zx": {"msr + domain": 2.9, "pku + domain": 3.5, "msr": 13.8, "pku": 15.6},
    "ef": {"msr + domain": 2.8, "pku + domain": 2.7, "msr": 5.7, "pku": 5.0},
}
BASES = ("msr-weak", "msr-strong", "pku-weak", "pku-strong")
"""The order of the rows below. Their mean follows, and in table 3 their standard deviation."""
ON_SOURCE = [(93.0, 56.8), (96.2, 69.7), (90.8, 51.2), (94.3, 70.0), (93.6, 61.9)]
ON_TARGET = {
    "zx": [(76.9, 48.5), (79.3, 49.4), (76.0, 51.6), (81.0, 57.5), (78.3, 51.8)],
    "ef": [(80.1, 27.4), (81.5, 29.3), (87.7, 37.7), (90.3, 54.5), (84.9, 37.2)],
}
CORRECTED = {
    "zx": {
        "cc-paper": [(90.5, 54.2), (91.8, 58.4), (90.1, 61.5), (91.4, 64.8), (91.0, 59.7), (0.79, 4.52)],
        "nnc": [(91.2, 57.7), (91.9, 62.4), (90.9, 63.2), (91.0, 65.4), (91.3, 62.2), (0.45, 3.24)],
        "nnc-pre": [(91.6, 61.6), (92.4, 65.1), (91.4, 65.5), (91.6, 67.6), (91.8, 65.0), (0.44, 2.47)],
    },
    "ef": {
        "cc-paper": [(94.2, 65.5), (94.8, 66.8), (94.6, 70.3), (95.7, 73.5), (94.8, 69.0), (0.63, 3.61)],
        "nnc": [(95.4, 77.4), (95.8, 78.9), (95.0, 74.4), (95.0, 74.7), (95.3, 76.4), (0.38, 2.17)],
        "nnc-pre": [(95.4, 78.7), (95.4, 78.9), (95.6, 77.3), (95.3, 76.5), (95.4, 77.9), (0.13, 1.41)],
    },
}

# The second paper: Li, Duan and Xu.

LINES_AND_CHARACTERS = {
    "ctb6": {"train": (23_420, 1_055_583), "dev": (2079, 100_316), "test": (2796, 134_149)},
    "msr": {"train": (78_231, 3_650_013), "dev": (8693, 400_456), "test": (3985, 184_355)},
    "pku": {"train": (17_150, 1_645_048), "dev": (1906, 181_400), "test": (1944, 172_733)},
}
SEGMENTERS = {
    "ctb6": {"lstm": (95.0, 94.8, 94.9), "gru": (94.9, 94.7, 94.8)},
    "msr": {
        "lstm": (96.7, 96.2, 96.4),
        "crf": (96.6, 96.2, 96.4),
        "gru": (96.5, 96.1, 96.3),
        "mmtnn": (95.2, 94.6, 94.9),
    },
    "pku": {
        "lstm": (95.8, 95.5, 95.7),
        "crf": (95.4, 94.6, 95.0),
        "gru": (95.6, 95.5, 95.5),
        "mmtnn": (94.4, 93.6, 94.0),
    },
}
"""Precision, recall and F1."""
SPEED_BY_CORPUS = {"train": 2.02, "predict": 1.63}
SPEED_BY_EMBEDDING = {"train": 2.25, "predict": 1.62}
"""How many times as fast as the LSTM the GRU is, on average."""
