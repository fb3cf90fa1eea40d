"""A seat's link as a QR code, which the page draws."""

from __future__ import annotations

LONGEST_LINK = 400  # characters: a host name has at most 253


def qr_code(link: str) -> list[str]:
    """Its rows, with 1 for a dark module."""
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix]
