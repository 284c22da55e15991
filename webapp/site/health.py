"""The address that load balancers and container health checks ask."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from webapp.workers.models import Worker


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        workers = Worker.objects.ready().count()
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok", "workers": workers})
