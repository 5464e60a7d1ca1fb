"""Serves Django's admin over invoices with lines, and prints its port. The arguments are a database file and a password."""

import sys

import django
from django.conf import settings
from django.http import HttpResponse

settings.configure(
    DEBUG=True,
    SECRET_KEY=sys.argv[2],
    ALLOWED_HOSTS=["*"],
    ROOT_URLCONF=__name__,
    LANGUAGE_CODE="ru",
    USE_L10N=True,
    STATIC_URL="/static/",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}},
    INSTALLED_APPS=["books"]
    + ["django.contrib." + name for name in ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]],
    MIDDLEWARE=[
        __name__ + ".gateway",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
)
django.setup()

from books.models import Buyer, Invoice, Item
from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.urls import path


def gateway(answer):
    """Loses the answer for an invoice whose number ends in 504, after it has been saved."""

    def lossy(request):
        response = answer(request)
        return HttpResponse(status=504) if request.POST.get("number", "").endswith("504") else response

    return lossy


def books(_):
    lines = lambda invoice: ", ".join(f"{line.item} {line.price}" for line in invoice.line_set.order_by("id"))
    return HttpResponse("".join(f"{one} {one.day} {one.buyer}: {lines(one)}\n" for one in Invoice.objects.order_by("id")))


urlpatterns = [path("admin/", admin.site.urls), path("books", books)]

call_command("migrate", run_syncdb=True, verbosity=0)
User.objects.create_superuser("admin", password=sys.argv[2])
Buyer.objects.bulk_create(Buyer(name=name) for name in ["ООО Ромашка", "ООО Ромашка-Юг", "АО Вектор"])
Item.objects.bulk_create(Item(name=name) for name in ["Болт М8", "Болт М8х40", "Гайка", "Краска"])
server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
server.set_app(StaticFilesHandler(get_wsgi_application()))
print(server.server_port, flush=True)
server.serve_forever()
