package dev.weir.gateway.streams;

import dev.weir.topology.Item;
import dev.weir.topology.Schema;
import java.util.List;

/** Reads what a body may hold, for those who go on to work on its items. */
public final class Payloads {
    private Payloads() {}

    /** An object, an array of objects, or JSON Lines. */
    public static List<Item> json(byte[] payload) {
        Items items = new Items("");
        JsonItems.read(payload, items);
        return items.list();
    }

    /** CSV with a header. */
    public static List<Item> table(byte[] payload) {
        Items items = new Items("");
        CsvItems.read(payload, Schema.ANY, "", items);
        return items.list();
    }

    /** Holds items to the limits of one message, and takes their times from a field unless that is empty. */
    public static List<Item> checked(List<Item> unchecked, String timeField) {
        Items items = new Items(timeField);
        long number = 0;
        for (Item item : unchecked) {
            items.add(++number, item.fields());
        }
        return timeField.isEmpty() ? unchecked : items.list();
    }
}
