"""No page or API call makes more queries for more rows."""

from django.db import connection
from django.db.models.functions import Now
from django.test.utils import CaptureQueriesContext

from tests.webapp.everywhere.routes import all_routes
from tests.webapp.everywhere.world import World, send
from webapp.accounts.credentials import issue_token
from webapp.accounts.models import User
from webapp.experiments import services
from webapp.experiments.models import Status
from webapp.workers.models import Worker


def grow(world, names, work_off):
    """Add a row of every kind for each name, and give the world a larger experiment to show."""
    size = 1 + len(names)
    settings = {"population_size": 12, "max_generations": size}
    sweep = {"add_node_rate": [n / 10 for n in range(size)]}
    world.experiments[1] = world.add_experiment(
        world.owner, "table", world.dataset, runs=size, sweep=sweep, settings=settings
    )
    people = [User.objects.create_user(name) for name in names]
    for person in people:
        issue_token(world.owner, person.username)
        world.add_invitation(person)
        services.add_seeds(world.experiments[0], 1)
        table = world.add_table(person)
        for dataset in (table, world.dataset):
            child = world.add_experiment(person, "table", dataset, parent=world.experiments[1])
            services.annotate(child, tags=[person.username])
    work_off()
    for person in people:
        Worker.objects.create(name=person.username, host="here", pid=1, seen_at=Now())
        world.add_experiment(person)
        under_way = {"status": Status.RUNNING, "worker": person.username, "started_at": Now()}
        world.add_experiment(person).runs.update(**under_way)


def count_queries(world, client):
    counts = {}
    for route in all_routes():
        for number, address in enumerate(world.addresses(route) if route.method == "GET" else []):
            with CaptureQueriesContext(connection) as queries:
                response = send(client, route, address)
            if response.status_code == 200:
                counts[f"{route} ({number})"] = len(queries)
    return counts


def test_no_address_makes_more_queries_for_more_rows(administrator, client_of, work_off):
    world, client = World(administrator, "lab"), client_of(administrator)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(administrator, 'walk')}"
    grow(world, ["first"], work_off)
    few = count_queries(world, client)
    grow(world, ["second", "third", "fourth"], work_off)
    many = count_queries(world, client)

    assert few.keys() == many.keys()
    assert len(few) > 70
    assert {page: (few[page], many[page]) for page in few if many[page] > few[page]} == {}
