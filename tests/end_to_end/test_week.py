"""A week in a shop: stock from a list, a kitchen and its quote, five sheets cut, a replan, and a job from offcuts."""

import io
import re
from collections import Counter
from decimal import Decimal

import pypdf
from harness import KERFLINE, ROOT, run, send

EXAMPLES = ROOT / "examples"
SHEETS_ON_HAND = 13


def store(user):
    rows, page = [], 1
    while page:
        answer = user.tool("list_stock", {"unit": "mm", "page": page})
        rows, page = rows + answer["sheets"], answer["next_page"]
    return rows


def whole_sheets(user, field):
    return sum(row.get(field, 0) for row in store(user) if "parent" not in row)


def pieces(layouts):
    counts = Counter()
    for layout in layouts:
        counts.update({held["label"]: held["quantity"] * layout["count"] for held in layout["items"]})
    return counts


def pdf_text(export):
    link = send("GET", export["signed_url"]).headers["Location"]
    pages = pypdf.PdfReader(io.BytesIO(send("GET", link).body)).pages
    return " ".join(" ".join(page.extract_text().split()) for page in pages)


def label_text(user, plan):
    return pdf_text(plan["exports"]["labels"])


def first_sheets(plan, count):
    """The layouts that hold doors come first."""
    numbered = sorted(enumerate(plan["layouts"], 1), key=lambda one: "Base door" not in pieces([one[1]]))
    chosen = {}
    for number, layout in numbered:
        if taken := min(layout["count"], count - sum(one["count"] for one in chosen.values())):
            chosen[number] = layout | {"count": taken}
    return chosen


def test_a_working_week(deployment):
    user = deployment.user("bench")
    user.tool("upload_file", {"file_path": "stock.csv", "content": (EXAMPLES / "stock.csv").read_text()})
    assert user.tool("add_stock", {"unit": "mm", "file_path": "stock.csv"})["added"] == 4
    assert whole_sheets(user, "qty") == SHEETS_ON_HAND

    # Monday: the kitchen is planned and quoted, and its sheets are put aside.
    kitchen = user.tool("read_cut_list", {"content": (EXAMPLES / "kitchen.csv").read_text()})["request"]
    kitchen |= {"name": "Smith kitchen", "from_stock": True, "search_seconds": 0.2}
    plan = user.tool("solve_sheet", kitchen)
    user.tool("record_plan", {"id": plan["id"], "action": "reserve"})
    assert whole_sheets(user, "reserved") == plan["figures"]["stock_used"] > 5
    printed = label_text(user, plan)
    quote = user.tool("quote_plan", {"id": plan["id"], "currency": "EUR", "setup": "25", "markup_percent": 100})
    assert Decimal(quote["cost"]["material"]) == 4 * Decimal("31.50") + 2 * 89 + 2 * 10
    assert quote["total"] == "698.00" and "698.00" in pdf_text(quote["exports"]["quote"])

    # Tuesday: five sheets are cut.
    cut = first_sheets(plan, 5)
    counts = [{"layout": number, "count": layout["count"]} for number, layout in cut.items()]
    record = user.tool("record_plan", {"id": plan["id"], "action": "cut", "layouts": counts})
    assert whole_sheets(user, "qty") + whole_sheets(user, "reserved") == SHEETS_ON_HAND - 5
    assert record["offcuts"] and all(f"Offcut {offcut['id']}" in printed for offcut in record["offcuts"])

    # Wednesday: two doors are spoiled, and the list comes back in another order.
    (found,) = user.tool("list_plans", {"name": "smith"})["plans"]
    parts = [row | {"quantity": row["quantity"] + 2 * (row["label"] == "Base door")} for row in kitchen["parts"]]
    replan = user.tool("solve_sheet", kitchen | {"parts": parts[::-1], "continues": found["id"]})
    assert pieces(replan["layouts"]) + pieces(cut.values()) == {row["label"]: row["quantity"] for row in parts}
    (door,) = set(re.findall(r"#\d+ Base door", label_text(user, replan)))
    assert door in printed

    # Thursday: the rest is cut.
    user.tool("record_plan", {"id": replan["id"], "action": "cut"})
    assert whole_sheets(user, "reserved") == 0
    left = whole_sheets(user, "qty")

    # Friday: a small job comes out of the offcuts.
    shelves = [{"width": 200, "height": 100, "quantity": 2, "material": "white mfc", "thickness": 18}]
    second = user.tool("solve_sheet", {"unit": "mm", "from_stock": True, "parts": shelves})
    offcuts = {row["id"] for row in store(user) if "parent" in row}
    used = {total["id"] for total in second["groups"][0]["stock"]}
    assert used <= offcuts
    user.tool("record_plan", {"id": second["id"], "action": "cut"})
    assert whole_sheets(user, "qty") == left and not used & {row["id"] for row in store(user)}


def test_labels_skip_the_numbers_of_pieces_that_were_cut_out_of_order(deployment):
    user = deployment.user("bench")
    parts = [{"width": 3.5, "height": 1.5, "quantity": 3}]
    request = {"unit": "ft", "sheets": [{"width": 4, "height": 4}], "parts": parts}

    def counts(plan):
        return re.findall(r"(\d) of 3", label_text(user, plan))

    first = user.tool("solve_sheet", request)
    assert counts(first) == ["1", "2", "3"]
    assert "3.5 × 1.5 ft" in label_text(user, first) and "4' × 2' 5 7/8\" sheet" in label_text(user, first)

    user.tool("record_plan", {"id": first["id"], "action": "cut", "layouts": [{"layout": 2, "count": 1}]})
    on_first_sheet = first["layouts"][0]["items"][0]["quantity"]
    assert counts(user.tool("solve_sheet", request | {"continues": first["id"]})) == counts(first)[:on_first_sheet]


def test_the_command_keeps_a_store(tmp_path):
    def kerfline(*arguments):
        return run(KERFLINE, *arguments, "--data", tmp_path, cwd=tmp_path)

    kerfline("stock", "add", "--bar", "6000:3,price=38.90,material=SHS 40x40x3", "--location", "Yard")
    kerfline("stock", "add", "--bar", "6000,material=Flat 40x5")
    printed = kerfline("cut", EXAMPLES / "frame.csv", "--from-stock", "--seconds", "0.1", "--out", "p.json")
    terms = tmp_path / "terms.json"
    terms.write_text('{"currency": "EUR", "materials": [{"cost": 10}]}')
    assert kerfline("quote", "p.json", "--terms", terms).startswith("EUR 50.00")
    row = re.search(r"(\w{8}) at Yard", printed)[1]
    plan = printed.split()[-1]
    assert kerfline("stock", "record", plan, "cut").startswith("5 of 5 bars cut")
    assert re.search(rf"{row} +6000 +SHS 40x40x3 +0 ", kerfline("stock", "list", "--location", "yard"))
    assert re.search(r"SHS 40x40x3 +7 ", kerfline("stock", "correct", row, "--count", "7"))

    listed = kerfline("stock", "list")
    kerfline("stock", "export", "stock.csv")
    assert run(KERFLINE, "stock", "add", tmp_path / "stock.csv", "--data", tmp_path / "other") == listed


def test_a_nest_takes_small_offcuts_first_and_keeps_to_their_grain(deployment):
    user = deployment.user("bench")

    def nest(part):
        job = user.tool("start_nest", {"unit": "mm", "from_stock": True, "search_seconds": 0.1, "typed": [part]})
        user.tool("job_status", {"id": job["id"], "wait_seconds": 20})
        return user.tool("plan_report", {"id": job["id"], "detail": "full"})

    sheet = {"width": 2440, "height": 1220}
    rows = user.tool("add_stock", {"unit": "mm", "sheets": [sheet | {"qty": 3}, sheet]})["sheets"]
    first = nest({"kind": "rectangle", "width": 2000, "height": 1200, "quantity": 1, "turning": "fixed"})
    user.tool("record_plan", {"id": first["id"], "action": "cut"})
    whole = {row["id"] for row in rows}

    rail = {"kind": "rectangle", "width": 900, "height": 300, "quantity": 1}
    assert nest(rail)["layouts"][0]["stock_id"] not in whole
    assert nest(rail | {"grain_along": "width"})["layouts"][0]["stock_id"] in whole
