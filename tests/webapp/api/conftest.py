import pytest

SMALL = {"task": "xor", "method": "neat", "settings": {"population_size": 20, "max_generations": 4}}


@pytest.fixture
def api(owner, api_of):
    return api_of(owner)


@pytest.fixture
def launch(api):
    """A function that launches a small experiment and gives its address."""

    def launched(**changes):
        response = api("POST", "/experiments", SMALL | changes)
        assert response.status_code == 201, response.text
        return f"/experiments/{response.json()['id']}"

    return launched


@pytest.fixture
def finished_run(api, launch, work_off):
    """A function that evolves one run and gives its address."""

    def evolved(**changes):
        experiment = launch(**changes)
        work_off()
        return f"/runs/{api('GET', f'{experiment}/runs').json()['items'][0]['id']}"

    return evolved
