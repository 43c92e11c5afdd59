from textual.app import App

from tui.widgets.text import Paragraph


async def test_a_paragraph_takes_the_room_that_its_latest_text_needs():
    app, paragraph = App(), Paragraph()
    async with app.run_test(size=(10, 8)) as pilot:
        await app.mount(paragraph)
        for text, height in [("one", 1), ("two", 1), ("three and four", 2), ("", 0), ("five", 1)]:
            paragraph.show(text)
            await pilot.pause()
            assert paragraph.region.height == height
            assert text.startswith(paragraph.render_line(0).text.strip()) or not text
