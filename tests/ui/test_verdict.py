"""The verdict's settings, through the window's controls."""


def test_the_table_opens_on_the_metric_that_the_verdict_goes_by(classify, user, session):
    first, second = session.labels
    session.change(costs={second: {first: 5}})
    user.click(classify.start)
    user.settle()
    assert classify.overview.measure.currentData() == "cost"
    assert "cost per row" in classify.overview.verdict.text()
