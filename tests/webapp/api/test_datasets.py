import json

from django.core.files.uploadedfile import SimpleUploadedFile

ROWS = [f"{size},5;{size % 3};{'big' if size >= 20 else 'small'}" for size in range(40)]
TABLE = "\n".join(["size;noise;kind", *ROWS]).encode()


def upload(api, content=TABLE, **fields):
    return api.post("/api/datasets", {"file": SimpleUploadedFile("sizes.csv", content), **fields})


def test_from_upload_to_prediction(api, launch, work_off):
    table = upload(api, options=json.dumps({"target": "noise", "numbers": ["size"]})).json()
    assert (table["name"], table["visibility"]) == ("sizes", "private")
    assert table["preview"]["target"] == "noise"
    path = f"/datasets/{table['id']}"
    corrected = api("PATCH", path, {"options": {"target": "kind", "numbers": ["size"]}}).json()
    assert corrected["preview"]["target"] == "kind"
    assert api("GET", f"{path}/file").getvalue() == TABLE

    experiment = launch(task="table", dataset=table["id"], settings={"max_generations": 30})
    assert api("GET", experiment).json()["visibility"] == "private"
    assert api("DELETE", path).status_code == 204
    assert api("GET", "/datasets").json()["count"] == 0
    work_off()
    (variant,) = api("GET", f"{experiment}/features").json()["items"]
    assert "size" in [
        each["name"] for each in variant["features"]["inputs"] if each["used"]["value"]
    ]

    predict = f"/api/runs/{api('GET', f'{experiment}/runs').json()['items'][0]['id']}/predict-table"
    new = api.post(predict, {"file": SimpleUploadedFile("new.csv", b"noise,size\n1,1\n1,39\n")})
    assert new.json()["answers"] == {"predicted kind": ["small", "big"]}
    lacking = api.post(predict, {"file": SimpleUploadedFile("new.csv", b"noise,age\n1,1\n1,2\n")})
    assert lacking.status_code == 422
    assert "size" in lacking.json()["detail"]


def test_a_bad_upload_is_refused_with_its_cause(api):
    refusals = [
        upload(api, b""),
        upload(api, options="not json"),
        upload(api, options='{"taget": "kind"}'),
        upload(api, name="x" * 300),
        api.post("/api/datasets"),
    ]
    assert [refused.status_code for refused in refusals] == [422] * 5
    assert "Did you mean 'target'" in refusals[2].json()["detail"]
    assert api("GET", "/datasets").json()["count"] == 0


def test_nobody_launches_on_a_table_that_they_may_not_read(api, teammate, api_of):
    table, other = upload(api).json()["id"], api_of(teammate)
    spec = {"task": "table", "dataset": table}
    assert other("POST", "/experiments", spec).status_code == 404
    api("PATCH", f"/datasets/{table}", {"visibility": "lab"})
    assert other("POST", "/experiments", spec).status_code == 201
