"""Spares Textual work that it would repeat. Each of these uses private names, and has a test.

Left alone, Textual lays a new screen out seven times and draws it three times. With these it does
each once. A host also shares what all its visitors' apps would each work out alike.
"""

import sys
from collections.abc import Callable, Hashable
from importlib import import_module
from typing import Any, TypeVar

from textual._compositor import Compositor, ReflowResult
from textual.cache import LRUCache
from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet
from textual.geometry import Size
from textual.screen import Screen
from textual.style import Style
from textual.widget import Widget

Method = TypeVar("Method", bound=Callable[..., Any])


def _replaces(owner: type, name: str) -> Callable[[Method], Method]:
    def install(method: Method) -> Method:
        setattr(owner, name, method)
        return method

    return install


def import_app() -> None:
    """Textual's palette takes one alias from `textual.types`, which loads a dozen unused widgets.

    `textual._types` has that alias too, so it stands in while the palette is imported.
    """
    if "textual.types" not in sys.modules:
        sys.modules["textual.types"] = import_module("textual._types")
        import_module("textual.app")
        del sys.modules["textual.types"]


# Layout.

_size_updated, _reflow = Widget._size_updated, Compositor.reflow
_refresh_layout, _compositor_refresh = Screen._refresh_layout, Screen._compositor_refresh


@_replaces(Widget, "_size_updated")
def _take_size(widget: Widget, *sizes: Size, layout: bool = False) -> bool:
    """The size that a layout gives a widget is no reason for another layout."""
    size, virtual_size, container_size = sizes
    return _size_updated(widget, size, virtual_size, container_size, layout)


@_replaces(Compositor, "reflow")
def _reflow_once(compositor: Compositor, parent: Widget, size: Size) -> ReflowResult:
    """Textual forgets to mark the map that it has just made as fresh, and makes it again."""
    result = _reflow(compositor, parent, size)
    compositor._full_map_invalidated = False
    # A look at a widget's place may have made that map early, and then Textual sees no change to
    # draw. The second layout that we spare it would have covered for that.
    for widget, geometry in compositor.full_map.items():
        if geometry.region.size != widget.outer_size and geometry.visible_region:
            compositor._dirty_regions.add(geometry.visible_region)
    return result


@_replaces(Screen, "_refresh_layout")
def _lay_out_with_next_frame(
    screen: Screen[Any], size: Size | None = None, scroll: bool = False
) -> None:
    """A `size` comes when the screen opens, and again with each event that repeats it."""
    if size is None:
        _refresh_layout(screen, screen.app.size, scroll)
    elif size != screen.outer_size:
        screen._layout_required = True
        screen.check_idle()


@_replaces(Screen, "_compositor_refresh")
def _draw_unless_wasted(screen: Screen[Any]) -> None:
    """Textual would also draw frames that it throws away, or is about to draw again."""
    if not (screen.app._batch_count or screen._repaint_required):
        _compositor_refresh(screen)


def draw_at_once(screen: Screen[Any]) -> bool:
    """Draws a screen's first frame without waiting for Textual's timer, if the screen is ready.

    It covers all that the widgets have asked for so far, so their requests are dropped.
    """
    if screen.app._batch_count or not (screen.stack_updates and screen.is_current):
        return False
    for widget in screen.walk_children(Widget, with_self=True):
        widget._layout_required = widget._repaint_required = False
    screen._dirty_widgets.clear()
    screen._compositor._dirty_regions.add(screen.app.size.region)
    screen._refresh_layout()
    return True


class Backdrop(Screen[None]):
    """The screen that Textual wants under all others. It is never seen, so it is never drawn."""

    def _extend_compose(self, widgets: list[Widget]) -> None:
        pass

    def _refresh_layout(self, size: Size | None = None, scroll: bool = False) -> None:
        pass

    def _compositor_refresh(self) -> None:
        pass

    def update_node_styles(self, animate: bool = True) -> None:
        pass


# Styles.

_parse_rules, _parse_style = Stylesheet._parse_rules, Stylesheet.parse_style
_update_node_styles = Widget.update_node_styles
_rules: LRUCache[Hashable, list[RuleSet]] = LRUCache(512)
_styles: LRUCache[Hashable, Style] = LRUCache(1024)


@_replaces(Widget, "update_node_styles")
def _style_if_mounted(widget: Widget, animate: bool = True) -> None:
    """A widget that gets a class as it is made will be styled anyway, when it is mounted."""
    if widget.parent is not None:
        _update_node_styles(widget, animate)


@_replaces(Stylesheet, "_parse_rules")
def _parse_rules_once(sheet: Stylesheet, css: str, **options: Any) -> list[RuleSet]:
    """Textual would parse every style sheet again for each new screen, and for each visitor."""
    key = (css, *options.items(), *sheet._variables.values())
    if key not in _rules:
        _rules[key] = _parse_rules(sheet, css, **options)
    return _rules[key]


@_replaces(Stylesheet, "parse_style")
def _parse_style_once(sheet: Stylesheet, text: str | Style) -> Style:
    """Likewise each style within a text, such as `bold $primary`."""
    if isinstance(text, Style) or text in sheet._style_parse_cache:
        return _parse_style(sheet, text)
    key = (text, *sheet._variables.values())
    if key not in _styles:
        _styles[key] = _parse_style(sheet, text)
    style = sheet._style_parse_cache[text] = _styles[key]
    return style
