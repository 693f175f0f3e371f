import pytest

from fivetribes import Baskets, InputError, Table, read
from fivetribes.data.readers import Ambiguous, read_table
from fivetribes.data.table_items import table_baskets
from support.reference import reference_path

BASKETS = [["bread", "milk"], ["bread"], ["bread", "eggs", "milk"], ["eggs", "milk"]]
LINES = "milk,bread\nbread\nmilk,eggs,bread\neggs,milk\n"


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace(",", ";"),
        LINES.replace(",", " "),
        LINES.replace(",", " , ").replace("milk", "MILK", 1).replace("\n", "\n\n"),
        "Till export\n\n" + LINES,
        "# till 3\n" + LINES,
        "item1,item2,item3\nmilk,bread,\nbread,,\nmilk,eggs,bread\neggs,milk,\n",
        "0,1,2\nmilk,bread,NA\nbread,NA,NA\nmilk,eggs,bread\neggs,milk,NA\n",
        "TID,items\n" + "".join(f"T{n},{line}\n" for n, line in enumerate(LINES.split())),
        "".join(f"{n},{line}\n" for n, line in enumerate(LINES.split())),
    ],
)
def test_a_basket_in_each_row(read_text, contents, content):
    assert contents(read_text(content, "baskets.txt")) == BASKETS


@pytest.mark.parametrize(
    "content",
    [
        "bread,eggs,milk\n1,0,1\n1,,0\n1,1,1\n0,1,1\n",
        "id,bread,eggs,milk\n1,TRUE,FALSE,TRUE\n2,TRUE,FALSE,FALSE\n3,TRUE,TRUE,TRUE\n4,FALSE,TRUE,TRUE\n",
        "a,b\n1,milk\n1,bread\n2,bread\n3,milk\n3,eggs\n3,bread\n3,bread\n4,eggs\n4,milk\n",
        "Product,Price,OrderID\nmilk,1,A\nbread,2,B\nmilk,1,C\neggs,3,C\nbread,2,C\neggs,3,D\nmilk,1,D\nbread,2,A\n",
        "TID,items\n" + "".join(f'{n},"{line}"\n' for n, line in enumerate(LINES.split())),
    ],
)
def test_a_table_that_stands_for_baskets_serves_as_both(read_text, contents, content):
    table, notes = read_text(content), []
    assert isinstance(table, Table)
    assert contents(table_baskets(table, notes)) == BASKETS
    assert notes


def test_another_table_gives_column_value_items(read_text):
    table = read_text("sex,smokes\nf,yes\nf,no\nf,no\nm,no\nm,no\nm,yes\n")
    assert table_baskets(table, []).basket(0) == ["sex=f", "smokes=yes"]


def test_a_layout_can_be_insisted_on(read_text, contents):
    assert contents(read_text("a,b\n2,0\n1,3\n", layout="indicators")) == [["a"], ["a", "b"]]
    assert contents(read_text("a,b\n1,x\n2,y\n", layout="pairs")) == [["x"], ["y"]]
    assert contents(read_text("a,b\nx,y\n", layout="baskets", header_row=1)) == [["x", "y"]]
    with pytest.raises(InputError, match="“a” should say"):
        read_text("a,b\nred,0\nblue,3\n", layout="indicators")


@pytest.mark.parametrize(
    "content",
    [
        "milk,bread\nbread,eggs\neggs,milk\nmilk,bread\n",
        "milk,bread\neggs\nbeer,nuts,jam\n",
        "beer,nuts,jam\nmilk,bread\nmilk\nbread,eggs\neggs,milk\n",
        "a,b,c\nx,u,p\ny,v\nx,u,q\ny,v,p\nx\ny,u,p\n",
    ],
)
def test_doubtful_rows_are_asked_about(read_text, content):
    with pytest.raises(Ambiguous) as asked:
        read_text(content)
    assert asked.value.option == "layout"
    assert len(read_text(content, layout="baskets")) == content.count("\n")


def test_numbered_items_are_told_from_a_table_of_numbers(read_text):
    assert isinstance(read_text("1 3 5 \n1 4 6 \n2 3 6 \n", "dense.dat"), Baskets)
    assert isinstance(read_text("1 2 5\n2 4\n3\n", "sparse.txt"), Baskets)
    assert isinstance(read_text("70 1 1\n67 0 3\n57 1 2\n", "patients.dat"), Table)


def test_baskets_can_be_read_as_a_table(saved):
    table = read_table(saved(LINES))
    assert (len(table), [column.missing for column in table.columns]) == (4, [0, 1, 3])


def test_lists(contents):
    lists = [["a", "b", "a"], (), {1, "A"}, ["1", 1, None, float("nan"), " "]]
    assert contents(read(lists)) == [["a", "b"], [], ["1", "A"], ["1"]]
    with pytest.raises(InputError, match="Basket 2 should be a list"):
        read([["a"], "bread"])
    with pytest.raises(InputError, match="not lists"):
        read([[["a"]]])


@pytest.mark.parametrize("name", ["groceries.csv", "chess.dat", "mushroom.dat", "retail.dat"])
def test_reference_baskets(contents, name):
    path = reference_path(f"baskets/{name}")
    lines = path.read_text(encoding="utf-8").splitlines()
    expected = [
        sorted({item.strip() for item in line.split("," if "csv" in name else None)}) for line in lines
    ]
    assert contents(read(path)) == expected
