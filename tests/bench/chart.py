"""Draws bars as an SVG file, in panels that each have a linear scale of their own."""

from html import escape

from figures import Figure, duration

COLUMNS = 2
PANEL_WIDTH = 440
NAME_WIDTH = 170
BAR_WIDTH = 190
LINE = 24

STYLE = """
text { font: 13px system-ui, sans-serif; fill: #24292f }
.title { font-weight: 600 }
.name { text-anchor: end }
.paper { fill: #fff }
.ours { fill: #1a7f37 }
.peer { fill: #afb8c1 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .paper { fill: #0d1117 } .ours { fill: #3fb950 } .peer { fill: #484f58 }
}
"""


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" class="{style}">{escape(words.replace("`", ""))}</text>'


def panel(figures: list[Figure], left: int, top: int) -> list[str]:
    longest = max(figure.median for figure in figures)
    shapes = [text(left + 16, top + LINE, figures[0].work, "title")]
    for row, figure in enumerate(sorted(figures, key=lambda figure: figure.median), 2):
        x, y = left + NAME_WIDTH + 8, top + row * LINE
        width = max(1, BAR_WIDTH * figure.median / longest)
        style = "ours" if figure.who.startswith("cudaenv") else "peer"
        shapes += [
            text(x - 8, y, figure.who, "name"),
            f'<rect x="{x}" y="{y - 13}" width="{width:.1f}" height="17" class="{style}"/>',
            text(x + width + 6, y, duration(figure.median)),
        ]
    return shapes


def draw(panels: list[list[Figure]]) -> str:
    shapes, top = [], 0
    for start in range(0, len(panels), COLUMNS):
        row = panels[start:start + COLUMNS]
        for column, figures in enumerate(row):
            shapes += panel(figures, column * PANEL_WIDTH, top)
        top += (max(map(len, row)) + 2) * LINE
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{COLUMNS * PANEL_WIDTH}" height="{top}" '
        f'viewBox="0 0 {COLUMNS * PANEL_WIDTH} {top}" role="img">',
        "<title>Median times of cudaenv and its peers. Shorter is better.</title>",
        f"<style>{STYLE}</style>",
        '<rect width="100%" height="100%" class="paper"/>',
        *shapes,
        "</svg>\n",
    ])
