"""An album cover: the grooves of a record, over a fade between two colours."""

import av
import numpy as np

Colour = tuple[int, int, int]
SIDE_PX = 300


def cover_png(dark: Colour, light: Colour) -> bytes:
    y, x = np.indices((SIDE_PX, SIDE_PX)) / SIDE_PX
    radius = np.hypot(x - 0.62, y - 0.6)

    def disc(size: float) -> np.ndarray:
        """With an edge one pixel soft."""
        return np.asarray(np.clip((size - radius) * SIDE_PX, 0, 1))

    grooves = 0.1 + 0.08 * np.cos(radius * 220)
    lightness = (1 - 0.35 * (x + y)) * (1 - disc(0.48)) + grooves * (disc(0.48) - disc(0.16))
    lightness += disc(0.16) - disc(0.02)
    pixels = np.add(dark, lightness[..., None] * np.subtract(light, dark)).astype(np.uint8)

    encoder = av.CodecContext.create("png", "w")
    encoder.width, encoder.height, encoder.pix_fmt = SIDE_PX, SIDE_PX, "rgb24"
    packets = encoder.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")) + encoder.encode(None)
    return b"".join(map(bytes, packets))
