package dev.weir.query;

import java.util.List;

/** A device, or anything else that has smart services. Its name is unique in the catalog, whatever its letter case. */
public record Thing(String name, String provider, String description, String location, List<String> tags) {
    private static final int MAX_TAGS = 100;

    public Thing {
        Text.name("a thing", name);
        Text.name("a provider", provider);
        Text.prose("A description", description);
        Text.prose("A location", location);
        if (tags.size() > MAX_TAGS) {
            throw QueryException.invalid("A thing has at most 100 tags, not " + tags.size() + ".");
        }
        tags = tags.stream().map(tag -> Text.name("a tag", tag)).toList();
    }
}
