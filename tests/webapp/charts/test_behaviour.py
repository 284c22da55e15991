from neatcore.tasks import Replay
from webapp.charts.behaviour import episode_figure


def test_an_action_that_flips_at_every_step_is_drawn_faintly():
    states, actions = [[step / 400] for step in range(400)], [1, -1] * 200
    replay = Replay("cart-poles", 0.02, ["cart position (m)"], states, actions, activity=[])

    opacity = {trace["name"]: trace["opacity"] for trace in episode_figure(replay)["data"]}

    assert opacity["force"] < opacity["cart position"] == 1
