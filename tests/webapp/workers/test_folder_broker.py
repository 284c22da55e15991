from concurrent.futures import ThreadPoolExecutor

from kombu import Connection

from webapp.workers.folder_broker import Transport


def opened(folder):
    connection = Connection(transport=Transport, transport_options={"folder": str(folder)})
    return connection.SimpleQueue("runs", no_ack=True)


def drain(folder):
    queue, taken = opened(folder), []
    while True:
        try:
            taken.append(queue.get_nowait().payload)
        except queue.Empty:
            return taken


def test_each_message_reaches_exactly_one_of_several_readers(tmp_path):
    queue = opened(tmp_path)
    for run in range(100):
        queue.put(run)
    with ThreadPoolExecutor(4) as pool:
        shares = list(pool.map(drain, [tmp_path] * 4))
    assert sorted(run for share in shares for run in share) == list(range(100))


def test_a_damaged_message_is_dropped(tmp_path):
    opened(tmp_path).put(7)
    (tmp_path / "runs" / "0-empty.json").touch()
    assert drain(tmp_path) == [7]
    assert not list((tmp_path / "runs").iterdir())
