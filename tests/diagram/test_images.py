import io
import struct
import zlib

import pytest
from PIL import Image as Bitmap

from figloom.core.colors import BLACK, WHITE
from figloom.diagram.scene.shapes import Body, Image
from tests.support.diagrams import compiled, drawn, node_of, refusal, row, shapes_of

ORIENTATION, MAKER = 0x0112, 0x010F


def slot(name, **settings):
    return row({"id": "it", "kind": "image", "file": name}, **settings)


def bitmap_of(node):
    [image] = shapes_of(node, Image)
    return Bitmap.open(io.BytesIO(image.picture.data))


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "tiff"])
def test_a_picture_keeps_its_proportions_and_colour(tmp_path, suffix):
    Bitmap.new("RGB", (90, 30), "red").save(tmp_path / f"a b.{suffix}")
    node = drawn(tmp_path, kind="image", file=f"a b.{suffix}")
    assert node.box.width / node.box.height == pytest.approx(3)
    assert bitmap_of(node).convert("RGB").getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=3)


def test_a_photo_is_upright_no_finer_than_print_and_without_metadata(tmp_path):
    exif = Bitmap.Exif()
    exif.update({ORIENTATION: 6, MAKER: "Camera"})
    Bitmap.new("RGB", (2000, 1000)).save(tmp_path / "photo.jpg", exif=exif)
    bitmap = bitmap_of(drawn(tmp_path, kind="image", file="photo.jpg"))
    assert bitmap.width < bitmap.height < 500
    assert not bitmap.getexif()


@pytest.mark.parametrize("suffix", ["png", "tiff"])
def test_sixteen_bits_are_scaled_and_not_clipped(tmp_path, suffix):
    Bitmap.new("I;16", (8, 8), 32768).save(tmp_path / f"cells.{suffix}")
    bitmap = bitmap_of(drawn(tmp_path, kind="image", file=f"cells.{suffix}"))
    assert bitmap.convert("L").getpixel((1, 1)) == pytest.approx(128, abs=1)


def test_a_greyscale_theme_turns_pictures_grey(tmp_path):
    Bitmap.new("RGB", (8, 8), "red").save(tmp_path / "a.png")
    assert bitmap_of(node_of(compiled(slot("a.png", theme="mono"), tmp_path), "it")).mode == "L"


@pytest.mark.parametrize("way", ["parent", "absolute", "link"])
def test_a_file_outside_the_folder_is_refused(tmp_path, way):
    folder, outside = tmp_path / "figure", tmp_path / "outside.png"
    folder.mkdir()
    Bitmap.new("RGB", (8, 8)).save(outside)
    (folder / "link.png").symlink_to(outside)
    name = {"parent": "../outside.png", "absolute": str(outside), "link": "link.png"}[way]
    assert "within the figure's folder" in refusal(slot(name), folder)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.png", "There is no file"),
        ("https://example.invalid/a.png", "There is no file"),
        ("a\0.png", "not a usable file name"),
        ("drawing.svg", "drawing.svg is not a PNG"),
    ],
)
def test_what_is_no_bitmap_in_the_folder_is_refused(tmp_path, name, cause):
    (tmp_path / "drawing.svg").write_text("<svg><script>run()</script></svg>")
    assert cause in refusal(slot(name), tmp_path)


def test_50_megapixels_are_the_most(tmp_path):
    Bitmap.new("1", (7100, 7100)).save(tmp_path / "huge.png")
    assert "50,000,000 pixels" in refusal(slot("huge.png"), tmp_path)


def quartered(path, size=(800, 400)):
    """Red and green above, blue and white below."""
    colours = Bitmap.new("RGB", (2, 2))
    colours.putdata([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)])
    colours.resize(size, Bitmap.Resampling.NEAREST).save(path)


def photo(folder, **fields):
    quartered(folder / "a.png")
    return compiled(row({"id": "it", "kind": "image", "file": "a.png", **fields}), folder)


def middle_of(image):
    bitmap = Bitmap.open(io.BytesIO(image.picture.data)).convert("RGB")
    return bitmap.getpixel((bitmap.width // 2, bitmap.height // 2))


def test_a_photo_fills_the_width_and_keeps_its_proportions(tmp_path):
    figure = photo(tmp_path, width="fill")
    box = node_of(figure, "it").box
    assert box.width == pytest.approx(figure.scene.width - 4, abs=0.1)
    assert box.width / box.height == pytest.approx(2, abs=0.01)


def test_marks_stay_on_their_subject_in_a_crop(tmp_path):
    marks = [{"kind": "box", "at": [0.75, 0.25, 1, 0.5]}, {"at": [0.1, 0.1]}]
    figure = photo(tmp_path, width=90, crop=[0.5, 0, 1, 0.5], marks=marks)
    node = node_of(figure, "it")
    assert middle_of(shapes_of(node, Image)[0]) == (0, 255, 0)
    assert node.parts["1"] == pytest.approx((*node.box.center, node.box.right, node.box.bottom))
    assert [(each.kind, "Mark 2" in each.message) for each in figure.problems] == [
        ("hidden_mark", True)
    ]


def test_a_zoom_shows_its_rectangle_larger_and_does_not_cover_it(tmp_path):
    figure = photo(tmp_path, width=180, marks=[{"kind": "zoom", "at": [0.8, 0.7, 0.9, 0.9]}])
    node = node_of(figure, "it")
    _, inset = shapes_of(node, Image)
    assert middle_of(inset) == (255, 255, 255)
    assert inset.box.width > 2 * node.parts["1"].width
    assert node.box.contains(inset.box) and not inset.box.overlaps(node.parts["1"])
    assert not figure.problems


@pytest.mark.parametrize(
    ("fields", "words", "points"),
    [
        ({}, "100 µm", 45),
        ({"scale_bar": "0.2 mm"}, "0.2 mm", 90),
        ({"crop": [0, 0, 0.5, 1]}, "50 µm", 45),
        ({"height": 180}, "50 µm", 45),
    ],
)
def test_a_scale_bar_is_as_long_as_it_says(tmp_path, fields, words, points):
    node = node_of(photo(tmp_path, width=180, pixel_size="0.5 um", **fields), "it")
    [bar] = [body for body in shapes_of(node, Body) if body.box.height < 2]
    assert [run.text for text in node.texts for run in text.runs] == [words]
    assert bar.box.width == pytest.approx(points)


def test_words_can_be_read_on_any_part_of_a_picture(tmp_path):
    marks = [{"kind": "label", "at": [x, 0.75], "text": "cell"} for x in (0.25, 0.75)]
    on_blue, on_white = node_of(photo(tmp_path, width=180, marks=marks), "it").texts
    assert (on_blue.main_run.color, on_white.main_run.color) == (WHITE, BLACK)


def test_a_coarse_print_is_reported_with_its_resolution(tmp_path):
    assert not photo(tmp_path, width=190).problems
    [problem] = photo(tmp_path, width=144, crop=[0, 0, 0.25, 1]).problems
    assert "100 dpi" in problem.message and "17 mm" in problem.message


@pytest.mark.parametrize(
    ("mode", "value", "levels", "grey"),
    [
        ("I;16", 3000, None, 187),
        ("I;16B", 3000, None, 187),
        ("I;16", 3000, [2000, 6000], 64),
        ("F", 0.25, [0, 1], 64),
        ("L", 100, [0, 200], 128),
    ],
)
def test_a_microscopes_levels_print_as_visible_greys(tmp_path, mode, value, levels, grey):
    Bitmap.new(mode, (8, 8), value).save(tmp_path / "cells.tif")
    node = drawn(tmp_path, kind="image", file="cells.tif", levels=levels)
    assert middle_of(shapes_of(node, Image)[0]) == pytest.approx((grey,) * 3, abs=1)


def test_colours_of_twelve_bits_are_not_black(tmp_path):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 16, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(struct.pack(">B3H", 0, 4095, 1000, 100)))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))
    node = drawn(tmp_path, kind="image", file="a.png")
    assert middle_of(shapes_of(node, Image)[0]) == (255, 62, 6)


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_cmyk_is_not_inverted(tmp_path, suffix):
    Bitmap.new("CMYK", (16, 16), (0, 255, 255, 0)).save(tmp_path / f"print.{suffix}")
    node = drawn(tmp_path, kind="image", file=f"print.{suffix}")
    assert middle_of(shapes_of(node, Image)[0]) == pytest.approx((255, 0, 0), abs=4)


@pytest.mark.parametrize("suffix", ["jpg", "tif", "png"])
def test_a_crop_is_of_the_upright_picture(tmp_path, suffix):
    quartered(tmp_path / "a.png")
    exif = Bitmap.Exif()
    exif[ORIENTATION] = 6
    Bitmap.open(tmp_path / "a.png").save(tmp_path / f"turned.{suffix}", exif=exif)
    node = drawn(tmp_path, kind="image", file=f"turned.{suffix}", crop=[0, 0, 0.5, 0.5])
    assert node.box.height == pytest.approx(2 * node.box.width)
    assert middle_of(shapes_of(node, Image)[0]) == pytest.approx((0, 0, 255), abs=4)


def test_the_other_pages_of_a_stack_are_named_as_lost(tmp_path):
    page = Bitmap.new("L", (8, 8))
    page.save(tmp_path / "stack.tif", save_all=True, append_images=[page, page])
    [problem] = compiled(slot("stack.tif"), tmp_path).problems
    assert "first of the 3 pages" in problem.message


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"crop": [0.5, 0, 0.2, 1]}, "left, top, right and bottom"),
        ({"crop": [10, 10, 200, 200]}, "less than or equal to 1"),
        ({"marks": [{"kind": "zoom", "at": [0.5, 0.5]}]}, "takes 4 numbers"),
        ({"scale_bar": "10 µm"}, "pixel_size"),
        ({"pixel_size": "3 parsecs"}, "0.5 µm"),
    ],
)
def test_a_photos_fields_are_refused_with_their_form(tmp_path, fields, cause):
    assert cause in refusal(row({"id": "it", "kind": "image", "file": "a.png", **fields}), tmp_path)
