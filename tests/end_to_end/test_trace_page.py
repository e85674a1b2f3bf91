"""trace.html in headless Chromium."""

import json
import statistics

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from small_case import SMALL

# The folder's path, though no one name in it, holds the tag that would end the page's data.
ODD_FOLDER = '<b>&"<!--<script></script>'
ODD_SPECIES = '<b>&"<img src=x>'


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start as root, as in a container. Only our own files are opened.
    for option in ("headless=new", "no-sandbox", "disable-background-networking"):
        options.add_argument(option)
    options.add_argument("window-size=1300,900")
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as driver:
        yield driver


@pytest.fixture(scope="module")
def run(module_vlasta):
    species = {f"species.{json.dumps(ODD_SPECIES)}": "{charge=1, mass=1, distribution=0}"}
    run = module_vlasta.run(
        SMALL, {"time.steps": 4, **species}, "--trace", output=ODD_FOLDER, ranks=2
    )
    module_vlasta("trace", ODD_FOLDER)
    return run


@pytest.fixture
def page(browser, run):
    browser.get((run.folder / "trace.html").as_uri())
    yield browser
    assert browser.get_log("browser") == []


def read_events(run):
    return json.loads((run.folder / "trace.json").read_text())["traceEvents"]


def after_drawing(page, expression):
    return page.execute_async_script(f"requestAnimationFrame(() => arguments[0]({expression}))")


def view(page):
    return after_drawing(page, "[chart.view.start, chart.view.end]")


def point_at_task(page, number):
    """Zooms to the task, and moves the mouse to its middle."""
    page.execute_script(f"chart.show(widened(chart.model.tasks[{number}], 1))")
    x, y = after_drawing(
        page,
        f"""(({{start, end, lane}}) => [
            chart.x((start + end) / 2) - chart.width / 2,
            lane.top + lane.height / 2 - chart.height / 2])(chart.model.tasks[{number}])""",
    )
    ActionChains(page).move_to_element_with_offset(page.find_element("id", "chart"), x, y).perform()


def test_every_task_and_transfer_is_in_a_lane_and_the_chart_is_painted(page, run):
    bars = after_drawing(page, "chart.model.lanes.flatMap((lane) => lane.bars).length")
    assert bars == sum(event["ph"] in "Xb" for event in read_events(run))
    point_at_task(page, 0)
    colour, pixel = after_drawing(
        page,
        """(({start, end, lane, kind}) => [kind.colour, [...chart.context.getImageData(
            chart.x((start + end) / 2), lane.top + 4, 1, 1).data]])(chart.model.tasks[0])""",
    )
    assert f"#{bytes(pixel[:3]).hex()}" == colour
    assert "Critical path" in page.find_element("id", "report").text


def test_zoom_pan_and_reset(page):
    canvas = page.find_element("id", "chart")
    whole = view(page)
    ActionChains(page).scroll_from_origin(ScrollOrigin.from_element(canvas), 0, -600).perform()
    zoomed = view(page)
    assert whole[0] < zoomed[0] and zoomed[1] - zoomed[0] < (whole[1] - whole[0]) / 2
    ActionChains(page).drag_and_drop_by_offset(canvas, -100, 0).perform()
    shift = 100 * after_drawing(page, "chart.timePerPixel")
    assert view(page) == pytest.approx([time + shift for time in zoomed])
    page.find_element("id", "show-all").click()
    assert view(page) == pytest.approx(whole)
    page.find_element("id", "step").send_keys("2")
    start, end = view(page)
    assert whole[0] < start < end < whole[1]


def test_hovering_shows_the_task_and_names_stay_text(page, run):
    tasks = (event for event in read_events(run) if event["ph"] == "X")
    task = next(task for task in tasks if ODD_SPECIES in task["args"]["tile"])
    point_at_task(page, task["args"]["id"])
    details = page.find_element("id", "details").text
    assert details.startswith(task["name"]) and task["args"]["tile"] in details
    assert page.find_element("id", "folder").text == ODD_FOLDER
    assert page.find_elements("css selector", "b, img") == []


def test_100_000_tasks_are_drawn_quickly(vlasta, browser, run):
    events = read_events(run)
    tasks = [event for event in events if event["ph"] == "X"]
    period = max(task["ts"] + task["dur"] for task in tasks)
    many = [event for event in events if event["ph"] == "M"]
    for number in range(100_000):
        repeat, index = divmod(number, len(tasks))
        task = tasks[index]
        args = {**task["args"], "id": number}
        many.append({**task, "ts": task["ts"] + repeat * period, "args": args})
    (vlasta.cwd / "trace.json").write_text(json.dumps({"traceEvents": many}))
    (vlasta.cwd / "summary.json").write_text(json.dumps(run.summary()))
    vlasta("trace", ".")

    browser.get((vlasta.cwd / "trace.html").as_uri())
    assert after_drawing(browser, "chart.model.tasks.length") == 100_000
    milliseconds = browser.execute_script(
        """return Array.from({length: 11}, () => {
            const start = performance.now();
            chart.draw();
            chart.context.getImageData(0, 0, 1, 1);  // Waits for the painting.
            return performance.now() - start;
        })"""
    )
    print(f"A frame takes {statistics.median(milliseconds):.0f} ms")
    assert min(milliseconds) < 100  # Loose enough for a busy machine with no graphics card.
    point_at_task(browser, 99_999)
    assert browser.find_element("id", "details").text.startswith(many[-1]["name"])
