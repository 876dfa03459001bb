"""Writes drawings, or pictures of someone else's form, as a PDF with the template attached."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import groupby

from PIL.Image import Image
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfdoc
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from formkit.drawing.pictures import load_picture
from formkit.drawing.shapes import Drawing, Glyph, Modules, Picture, Rect, Stroke, TextLine
from formkit.drawing.text import load_font
from formkit.template.model import ATTACHMENT_NAME, Template

POINTS_PER_MM = 72 / 25.4
GLYPH_UNITS = 1000
INVISIBLE = 3


class _Outline:
    """A pen for HarfBuzz that collects a glyph's outline as a PDF path."""

    def __init__(self, path: PDFPathObject) -> None:
        self.path, self.at = path, (0.0, 0.0)

    def moveTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.path.moveTo(*point)
        self.at = point

    def lineTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.path.lineTo(*point)
        self.at = point

    def curveTo(self, *points: tuple[float, float]) -> None:  # noqa: N802
        self.path.curveTo(*(value for point in points for value in point))
        self.at = points[-1]

    def qCurveTo(self, control: tuple[float, float], end: tuple[float, float]) -> None:  # noqa: N802
        near = [((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self.at, end)]
        self.curveTo(*near, end)

    def closePath(self) -> None:  # noqa: N802
        self.path.close()


class _Painter:
    """Text is painted as outlines, which any printer renders alike, whatever the script."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.glyph_names: dict[tuple[str, int, int], str] = {}

    def paint(self, drawing: Drawing) -> None:
        canvas = self.canvas
        for shape, x, y in drawing.shapes():
            if not isinstance(shape, Rect | Stroke | Modules | TextLine | Picture):
                continue
            canvas.saveState()
            scale = POINTS_PER_MM
            canvas.transform(scale, 0, 0, -scale, x * scale, (drawing.height - y) * scale)
            match shape:
                case Rect():
                    canvas.setLineWidth(shape.line)
                    canvas.setFillGray(shape.fill or 0)
                    figure = canvas.ellipse if shape.oval else canvas.rect
                    figure(0, 0, shape.width, shape.height, int(shape.line > 0), int(shape.fill is not None))
                case Stroke():
                    canvas.setLineWidth(shape.line)
                    canvas.setStrokeGray(shape.grey)
                    path = canvas.beginPath()
                    path.moveTo(*shape.points[0])
                    for point in shape.points[1:]:
                        path.lineTo(*point)
                    canvas.drawPath(path)
                case Modules():
                    self._modules(shape)
                case Picture():
                    canvas.scale(1, -1)
                    picture = ImageReader(load_picture(shape.path, shape.width, shape.height))
                    canvas.drawImage(picture, 0, -shape.height, shape.width, shape.height)
                case TextLine():
                    self._text(shape)
            canvas.restoreState()

    def _modules(self, shape: Modules) -> None:
        runs = []
        for y, row in enumerate(shape.rows):
            x = 0
            for dark, run in groupby(row):
                length = len(list(run))
                if dark:
                    runs.append(f"{x} {y} {length} 1 re")
                x += length
        self.canvas.scale(*[shape.side / len(shape.rows)] * 2)
        self.canvas.addLiteral(" ".join([*runs, "f"]))  # one path, so no seams show between modules

    def _text(self, line: TextLine) -> None:
        canvas = self.canvas
        canvas.scale(line.size / GLYPH_UNITS, -line.size / GLYPH_UNITS)
        canvas.setFillGray(line.grey)
        if line.turned:
            canvas.rotate(90)
        if line.text.isascii() and line.text:  # unseen, so that the PDF can be searched
            text = canvas.beginText()
            text.setFont("Helvetica", GLYPH_UNITS)
            text.setTextRenderMode(INVISIBLE)
            text.setHorizScale(100 * line.width / canvas.stringWidth(line.text, "Helvetica", 1))
            text.textOut(line.text)
            canvas.drawText(text)
        x = y = 0
        for glyph in line.glyphs:
            to_x, to_y = round(glyph.x * GLYPH_UNITS), round(glyph.y * GLYPH_UNITS)
            canvas.addLiteral(f"1 0 0 1 {to_x - x} {to_y - y} cm")
            canvas.doForm(self._name(glyph))
            x, y = to_x, to_y

    def _name(self, glyph: Glyph) -> str:
        key = (glyph.font, glyph.weight, glyph.number)
        return self.glyph_names.setdefault(key, f"g{len(self.glyph_names)}")

    def define_glyphs(self) -> None:
        canvas, reach = self.canvas, 3 * GLYPH_UNITS
        for (path, weight, number), name in self.glyph_names.items():
            font, outline = load_font(path, weight), _Outline(canvas.beginPath())
            font.draw_glyph_with_pen(number, outline)
            canvas.beginForm(name, -reach, -reach, reach, reach)
            canvas.scale(*[GLYPH_UNITS / font.face.upem] * 2)
            if outline.path.getCode():
                canvas.drawPath(outline.path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)
            canvas.endForm()


def _page_size(template: Template, page: int) -> tuple[float, float]:
    """In points; a hair under the template's pixels, because renderers round up."""
    width, height = ((pixels - 0.01) * 72 / template.dpi for pixels in template.pages[page].size)
    return width, height


def _start(template: Template, file: BytesIO) -> Canvas:
    rl_config.useA85 = 0
    canvas = Canvas(file, _page_size(template, 0), invariant=True, pageCompression=True)
    canvas.setTitle(" / ".join(template.spec.style.wordings(template.spec.title)))
    canvas.setCreator("formkit")
    canvas.setAuthor("")
    canvas.setSubject(f"{template.id} {template.fingerprint}")
    name = pdfdoc.PDFString(ATTACHMENT_NAME)
    stream = pdfdoc.PDFStream(
        pdfdoc.PDFDictionary({"Type": "/EmbeddedFile"}), template.to_json(), [pdfdoc.PDFZCompress]
    )
    files = pdfdoc.PDFDictionary({"F": stream})
    attachment = pdfdoc.PDFDictionary({"Type": "/Filespec", "F": name, "UF": name, "EF": files})
    tree = pdfdoc.PDFDictionary({"Names": pdfdoc.PDFArray([name, attachment])})
    canvas.setCatalogEntry("Names", pdfdoc.PDFDictionary({"EmbeddedFiles": tree}))
    return canvas


def drawn_pdf(
    template: Template, pages: Sequence[Drawing], stamps: Iterable[Drawing], key_pages: Sequence[Drawing] = ()
) -> bytes:
    """One page for each stamp, over each of `pages` in turn, and then the key pages. Each is stored once."""
    file = BytesIO()
    canvas = _start(template, file)
    painter, (_, height) = _Painter(canvas), _page_size(template, 0)
    for index, page in enumerate([*pages, *key_pages]):
        canvas.beginForm(f"page{index}")
        painter.paint(page)
        canvas.endForm()
    for index, stamp in enumerate(stamps):
        canvas.translate(0, height - stamp.height * POINTS_PER_MM)  # hang the drawing from the top edge
        canvas.doForm(f"page{index % len(pages)}")
        painter.paint(stamp)
        canvas.showPage()
    for index in range(len(key_pages)):
        canvas.doForm(f"page{len(pages) + index}")
        canvas.showPage()
    painter.define_glyphs()
    canvas.save()
    return file.getvalue()


def picture_pdf(template: Template, pictures: Sequence[Image]) -> bytes:
    file = BytesIO()
    canvas = _start(template, file)
    for index, picture in enumerate(pictures):
        size = _page_size(template, index)
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(picture), 0, 0, *size)
        canvas.showPage()
    canvas.save()
    return file.getvalue()
