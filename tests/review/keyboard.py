"""Works the review page as a person at the keyboard does."""

BURST = """async ([keys, gap]) => {
    for (const key of keys) {
        const target = document.activeElement;
        const code = /^\\d$/.test(key) ? `Digit${key}` : key;
        const event = new KeyboardEvent("keydown", {key, code, bubbles: true, cancelable: true});
        if (target.dispatchEvent(event) && key.length === 1) document.execCommand("insertText", false, key);
        await new Promise((wake) => setTimeout(wake, gap));
    }
}"""
"""The page times these keys itself, so that a busy computer cannot stretch the gaps between them."""


class Keyboard:
    def __init__(self, page, name=None):
        self.page, self.strokes = page, 0
        self.sign_in(name) if name else self.wait()

    def sign_in(self, name):
        self.page.locator(".sign-in input").wait_for()
        self.wait()
        self.page.keyboard.type(name)
        self.press("Enter")

    def wait(self):
        # A key may change the address, whose event comes a moment later.
        self.page.evaluate("""async () => {
            do await new Promise((wake) => setTimeout(wake, 25));
            while (document.body.ariaBusy !== "false" || document.body.dataset.shown !== location.hash);
        }""")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.strokes += 1
            self.wait()

    def burst(self, *keys, gap=120):
        """As a typist does who looks at the paper, and not at the screen."""
        self.page.evaluate(BURST, [keys, gap])
        self.wait()

    def compose(self, *stages):
        """Types through an input method, whose Enter only ends the word."""
        tools = self.page.context.new_cdp_session(self.page)
        for text in stages:
            tools.send("Input.imeSetComposition", {"text": text, "selectionStart": 0, "selectionEnd": 0})
        tools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "code": "Enter"})
        tools.send("Input.insertText", {"text": stages[-1]})
        self.wait()

    def open(self, place):
        self.page.evaluate("(place) => { location.hash = place; }", place)
        self.wait()

    def go(self, name):
        """Reach a link or button with Tab, and press it."""
        for _ in range(90):
            self.page.keyboard.press("Tab")
            if self.page.evaluate(
                "document.activeElement.matches('a, button') && document.activeElement.textContent || ''"
            ).startswith(name):
                return self.press("Enter")
        raise AssertionError(f"Tab does not reach {name}")

    @property
    def field(self):
        return self.page.locator(".item").get_attribute("data-field")

    @property
    def text(self):
        return self.page.inner_text("body")
