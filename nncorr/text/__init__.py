"""Text without any model: the segmentation type, label schemes, rules and word lists."""
