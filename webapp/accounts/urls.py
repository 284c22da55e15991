from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from webapp.accounts.views import account, administration, entry, sharing

urlpatterns = [
    path("sign-in", entry.sign_in, name="sign-in"),
    path("sign-in/<slug:key>", entry.sign_in_link, name="sign-in-link"),
    path("sign-out", login_not_required(LogoutView.as_view(next_page="sign-in")), name="sign-out"),
    path("join/<slug:key>", entry.join, name="join"),
    path("account", account.account, name="account"),
    path("account/username", account.change_username, name="change-username"),
    path("account/password", account.change_password, name="change-password"),
    path("account/tokens", account.create_token, name="create-token"),
    path("account/tokens/<int:pk>/revoke", account.revoke_token, name="revoke-token"),
    path("administration", administration.administration, name="administration"),
    path("administration/policy", administration.change_policy, name="change-policy"),
    path("administration/invitations", administration.invite, name="invite"),
    path(
        "administration/invitations/<int:pk>/revoke",
        administration.revoke_invitation,
        name="revoke-invitation",
    ),
    path("administration/people/<int:pk>", administration.person, name="person"),
    path("administration/people/<int:pk>/link", administration.reset_link, name="reset-link"),
    path("share/<slug:kind>/<int:pk>", sharing.share, name="share"),
    path("shared/<slug:kind>/<slug:key>", sharing.shared, name="shared"),
]
