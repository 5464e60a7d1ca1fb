from django.contrib import admin

from .models import Buyer, Invoice, Item, Line


class Lines(admin.TabularInline):
    model = Line
    extra = 1
    autocomplete_fields = ["item"]


admin.site.register([Buyer, Item], search_fields=["name"])
admin.site.register(Invoice, autocomplete_fields=["buyer"], inlines=[Lines])
