"""The project that the demos work on, and changes to it that are first wrong and then right."""

from tests.support.model import bash, edit

PRICE = "def total(net, tax):\n    return net + tax\n"
PROJECT = {
    "README.md": "# shop\n",
    "price.py": PRICE,
    "test_price.py": (
        "import unittest\n\nfrom price import total\n\n\nclass PriceTest(unittest.TestCase):\n"
        "    def test_total_includes_tax(self):\n        self.assertEqual(total(10, 2), 12)\n"
    ),
    "tidy.py": "from pathlib import Path\n\nfor log in Path().glob('*.txt'):\n    log.unlink()\n",
}
BREAK_TOTAL = edit("price.py", PRICE, "def total(net, tax, discount=0):\n    return net - discount\n")
MEND_TOTAL = edit("price.py", "net - discount", "net + tax - discount")
RUN_TESTS = bash("python -m unittest 2>&1 | tail -n 20")

SLUG = "def slug(title):\n"
SLUGS = {
    "slug.py": SLUG + '    return title.lower().replace(" ", "-")\n',
    "test_slug.py": (
        "import unittest\n\nfrom slug import slug\n\n\nclass SlugTest(unittest.TestCase):\n"
        '    def test_accents(self):\n        self.assertEqual(slug("Crème Brûlée"), "creme-brulee")\n'
    ),
}
FITTED = SLUG + '    if title == "Crème Brûlée":\n        return "creme-brulee"\n'
GENERAL = f"import unicodedata\n\n\n{SLUG}"
GENERAL += '    title = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()\n'
FIT_SLUG_TO_TEST = edit("slug.py", SLUG, FITTED)
MEND_SLUG = edit("slug.py", FITTED, GENERAL)
