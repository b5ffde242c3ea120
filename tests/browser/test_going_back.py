from page_steps import go_back


def test_the_back_forward_cache_is_on_only_where_it_is_asked_for(phone_with_back, link, request):
    phone_with_back.goto(f"{link}record?who=me")
    phone_with_back.evaluate("window.wasHere = true")
    phone_with_back.goto(f"{link}upload")
    go_back(phone_with_back)
    phone_with_back.locator("#count").wait_for()
    was_kept = phone_with_back.evaluate("Boolean(window.wasHere)")
    assert was_kept == ("cache-on" in request.node.name)
