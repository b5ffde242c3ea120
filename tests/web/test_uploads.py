import html

from riffle_samples import P, Q, R, everyone, lines


def upload(client, files, **fields):
    sent = [("file", (name, text.encode())) for name, text in files.items()]
    return html.unescape(client.post("/upload", files=sent, data=fields).text)


def test_the_name_in_the_file_wins_over_the_one_on_the_page(client, run):
    table = {"a.csv": lines("name,pattern", f"Ben,{P}", f"Ben,{Q}")}
    assert "Ana" not in upload(client, table, shuffler="Ana")
    upload(client, table, shuffler="Ana", store="true")
    assert everyone(run) == {"Ben": [P, Q]}


def test_rows_with_no_name_are_pointed_out_before_they_are_stored(client, run):
    table = {"a.csv": lines("name,pattern", f"Ben,{P}", f",{Q}")}
    assert "no name in line 3, so Ana would get 1" in upload(client, table, shuffler="Ana")
    upload(client, table, shuffler="Ana", store="true", **{"fill-down": "true"})
    assert everyone(run) == {"Ben": [P, Q]}


def test_a_preview_shows_the_layout(client, database):
    table = lines("Monday", "trial,cut,<i>mood", "1,20,ok", "2,22,ok", "Total,42,")
    reply = client.post("/upload", files={"file": ("a", table.encode())}, data={"shuffler": "me"})
    for part in ("line 3 to 4", "column cut", "totals or averages: line 5", "used: &lt;i&gt;mood"):
        assert part in reply.text
    assert not database.exists()


def test_a_file_for_each_of_a_class(client, run, database):
    files = {"Ann.txt": lines(P, Q), r"C:\class\Bob.txt": lines(R)}
    assert "would add 3 riffles from 2 files" in upload(client, files)
    assert not database.exists()
    upload(client, files, store="true")
    assert everyone(run) == {"Ann": [P, Q], "Bob": [R]}


def test_no_page_takes_a_day_that_is_still_to_come(client, run, enter):
    enter("me", [P])
    day = "2099-01-31"
    replies = [
        upload(client, {"a.txt": Q}, shuffler="me", store="true", date=day),
        client.post("/record", data={"who": "me", "text": Q, "key": "ab" * 16, "date": day}).text,
        client.post("/sittings/1", data={"date": day}).text,
    ]
    assert all("31 January 2099 is still to come" in reply for reply in replies)
    assert everyone(run) == {"me": [P]}
