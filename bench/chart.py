#!/usr/bin/env python3
"""Draws docs/images/performance.svg from the first table in docs/performance.md."""

from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
SERIES = (("H100", "#2f7d32"), ("16 threads", "#3b78c3"))
WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 720, 150, 60, 64, 34, 13


def read_table() -> list[dict[str, str]]:
    text = (DOCS / "performance.md").read_text()
    lines = text[text.index("| Case") :].split("\n\n")[0].splitlines()
    cells = [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines]
    return [dict(zip(cells[0], row, strict=True)) for row in cells[2:]]


def billions_a_second(row: dict[str, str], column: str) -> float:
    return float(row["Triangles"].replace(",", "")) / float(row[column]) / 1e6


def label(x: float, y: float, text: str, extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {extra}>{text}</text>'


def bar(x: float, y: float, width: float, color: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{BAR}" fill="{color}"/>'


def main() -> None:
    rows = read_table()
    scale = (WIDTH - LEFT - RIGHT) / max(billions_a_second(row, SERIES[0][0]) for row in rows)
    height = TOP + ROW * len(rows) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        label(LEFT, 24, "Billions of triangles a second", 'font-size="15" font-weight="bold"'),
    ]
    for index, (name, color) in enumerate(SERIES):
        x = LEFT + 90 * index
        parts += [bar(x, 36, BAR, color), label(x + BAR + 6, 47, name)]
    for number, row in enumerate(rows):
        y = TOP + ROW * number
        name = f"{row['Case']} {row['Samples']}"
        parts.append(label(LEFT - 10, y + BAR + 4, name, 'text-anchor="end"'))
        for index, (column, color) in enumerate(SERIES):
            rate = billions_a_second(row, column)
            top = y + (BAR + 1) * index
            parts.append(bar(LEFT, top, rate * scale, color))
            parts.append(label(LEFT + rate * scale + 5, top + BAR - 2, f"{rate:.2f}"))
    (DOCS / "images/performance.svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
