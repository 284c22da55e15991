from django.urls import path

from webapp.datasets.views import results, tables

urlpatterns = [
    path("tables", tables.dataset_list, name="dataset-list"),
    path("tables/<int:pk>", tables.dataset_page, name="dataset"),
    path("tables/<int:pk>/file", tables.download, name="dataset-file"),
    path("tables/<int:pk>/delete", tables.delete, name="dataset-delete"),
    path("runs/<int:pk>/residuals", results.residuals, name="run-residuals"),
    path("runs/<int:pk>/predict", results.predict, name="run-predict"),
]
