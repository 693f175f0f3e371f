"""The same baskets, as shops and other programs write them."""

import random

import pytest

import fivetribes
from fivetribes.data.table_items import table_baskets

ITEMS = ["milk", "bread", "tea", "eggs", "jam", "rice"]
_random = random.Random(2)
BASKETS = [_random.sample(ITEMS, _random.randint(1, 4)) for _ in range(40)]
LINES = [(i, item, item == basket[0]) for i, basket in enumerate(BASKETS) for item in basket]
EXPORTS = {
    "shop": ["Name,Email,Lineitem quantity,Lineitem name"]
    + [f"#{1001 + i},u{i % 9}@example.com,1,{item}" for i, item, _ in LINES],
    "arules": ['"","items"'] + [f'"{i + 1}","{{{",".join(basket)}}}"' for i, basket in enumerate(BASKETS)],
    "chinese list": ["、".join(basket) for basket in BASKETS],
    "order once": ["order,item"] + [f"{i + 1 if first else ''},{item}" for i, item, first in LINES],
    "quantities": [",".join(["order", *ITEMS])]
    + [f"{i + 1}," + ",".join(str((i % 3 + 1) * (x in b)) for x in ITEMS) for i, b in enumerate(BASKETS)],
    "visits": ["Member_number,Date,item"] + [f"{i // 4},2015-01-1{i % 4},{item}" for i, item, _ in LINES],
}


@pytest.mark.parametrize("export", EXPORTS)
def test_exports_give_the_same_baskets(read_text, contents, export):
    data = read_text("\n".join(EXPORTS[export]))
    baskets = data if isinstance(data, fivetribes.Baskets) else table_baskets(data, [])
    assert contents(baskets) == list(map(sorted, BASKETS))


def test_the_item_is_what_varies_within_an_order(read_text, contents):
    text = "ref,who,what\n" + "".join(f"{i},u{i % 9},{item}\n" for i, item, _ in LINES)
    assert contents(read_text(text, layout="pairs")) == list(map(sorted, BASKETS))
