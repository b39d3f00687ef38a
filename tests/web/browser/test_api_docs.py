"""Swagger UI at /docs. As in every browser test, a breach of the security policy is a failure."""

from playwright.sync_api import expect


def test_the_docs_list_every_route(visit, app_server):
    listed = visit("/docs").locator(".opblock-summary-path")
    paths = app_server.visitor.get("/openapi.json").json()["paths"]
    expect(listed).to_have_count(sum(map(len, paths.values())))
    assert {each.get_attribute("data-path") for each in listed.all()} == paths.keys()


def test_a_route_can_be_tried_with_the_token(visit, owner_token):
    page = visit("/docs")
    page.get_by_role("button", name="Authorize", exact=True).click()
    dialog = page.locator(".modal-ux")
    dialog.get_by_role("textbox").fill(owner_token)
    dialog.get_by_role("button", name="Apply credentials").click()
    dialog.locator(".btn-done").click()
    page.locator('[data-path="/api/jobs"]').click()
    route = page.locator(".opblock", has=page.locator('[data-path="/api/jobs"]'))
    route.get_by_role("button", name="Try it out").click()
    route.get_by_role("button", name="Execute").click()
    expect(route.locator(".live-responses-table .response .response-col_status")).to_have_text("200")
