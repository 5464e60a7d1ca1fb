from django.db import models


class Named(models.Model):
    name = models.CharField("Название", max_length=60)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Buyer(Named):
    pass


class Item(Named):
    pass


class Invoice(models.Model):
    number = models.CharField("Номер", max_length=20)
    day = models.DateField("Дата")
    buyer = models.ForeignKey(Buyer, models.PROTECT, verbose_name="Покупатель")

    class Meta:
        verbose_name = "счёт"

    def __str__(self):
        return self.number


class Line(models.Model):
    invoice = models.ForeignKey(Invoice, models.CASCADE)
    item = models.ForeignKey(Item, models.PROTECT, verbose_name="Товар")
    price = models.DecimalField("Цена", max_digits=10, decimal_places=2)
