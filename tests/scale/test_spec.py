import pytest

from leafseg_core.scale.spec import ScaleSpec


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("dots:17", ScaleSpec("dots", 17)),
        ("dots:12,5", ScaleSpec("dots", 12.5)),
        (" A4 ", ScaleSpec("a4")),
        ("letter", ScaleSpec("letter")),
        ("dpi", ScaleSpec("dpi")),
        ("dpi:300", ScaleSpec("dpi", 300)),
        ("dpi:1,200", ScaleSpec("dpi", 1200)),
        ("disc:2,325", ScaleSpec("disc", 2.325)),
        ("square:2:Red", ScaleSpec("square", 2, colour="red")),
        ("area:4@12,30.5", ScaleSpec("area", 4, ((12, 30.5),))),
        ("sheet", ScaleSpec(needs_sheet=True)),
        ("sheet:9.6", ScaleSpec(check_cm=9.6, needs_sheet=True)),
    ],
)
def test_the_commands_words_are_read(text, spec):
    assert ScaleSpec.parse(text) == spec


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dots", "needs their distance"),
        ("dots:", "no number"),
        ("dots:17cm", "no number"),
        ("dots:0", "above zero"),
        ("dpi:-300", "above zero"),
        ("dpi:nan", "above zero"),
        ("dpi:inf", "above zero"),
        ("a4:2", "no scale"),
        ("dpi:1.200", "digits alone"),
        ("square", "its side"),
        ("square:2:mauve", "colour is one of"),
        ("dots:17@1,2", "no scale"),
        (300, "is text"),
        ("a5", "no scale"),
        ("sheet:96", "meant to be 10 cm"),
    ],
)
def test_a_wrong_scale_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        ScaleSpec.parse(text)


def test_the_pages_edits_are_read():
    assert ScaleSpec.from_json(None) == ScaleSpec()
    edits = {"kind": "ruler", "size": 5, "marks": [[1, 2], [3, 4]], "check_cm": None}
    assert ScaleSpec.from_json(edits) == ScaleSpec("ruler", 5, ((1, 2), (3, 4)))
    with pytest.raises(ValueError, match="takes 4 marks"):
        ScaleSpec.from_json({**edits, "kind": "dots"})
