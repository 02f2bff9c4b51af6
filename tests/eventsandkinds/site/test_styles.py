import pytest

from eventsandkinds.site.styles import pruned


@pytest.mark.parametrize(
    ("sheet", "left"),
    [
        (".used,.other>p,h1{top:0}.other{top:1px}", ".used,h1{top:0}"),
        (".used:not(.other,.more){top:0}", ".used:not(.other,.more){top:0}"),
        ('.other{content:"}"}a[href$=".pdf"]{content:"{"}', 'a[href$=".pdf"]{content:"{"}'),
        ("@media print{.other{top:0}.used{top:0}}", "@media print{.used{top:0}}"),
        ("@keyframes fade{0.5%{top:0}}", "@keyframes fade{0.5%{top:0}}"),
        ('.used::before{content:"\\f101"}', '.used::before{content:"\uf101"}'),
    ],
)
def test_only_selectors_that_need_an_unused_class_go(sheet, left):
    assert pruned(sheet, {"used"}) == left
