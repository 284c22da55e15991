from ninja import NinjaAPI

api = NinjaAPI(title="NEAT Lab API", urls_namespace="api")
