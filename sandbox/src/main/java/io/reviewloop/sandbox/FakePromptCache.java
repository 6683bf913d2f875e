package io.reviewloop.sandbox;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/** Counts a request's tokens, at four characters each, and those that a provider would find in its prompt cache. */
final class FakePromptCache {
    private static final int CHARACTERS_PER_TOKEN = 4;

    private final Set<String> prefixes = ConcurrentHashMap.newKeySet();

    ProviderFormat.Usage count(ScriptedModel.Request request, ScriptedModel.Message message) {
        JsonNode body = request.body();
        var prefix = new StringBuilder()
                .append(body.path("model"))
                .append(body.path("tools"))
                .append(body.path("system"));
        int cached = 0;
        int cacheable = 0;
        for (ProviderFormat.Part part : request.parts()) {
            String text = prefix.append(part.text()).toString();
            cached = prefixes.contains(text) ? text.length() : cached;
            if (part.cacheable()) {
                prefixes.add(text);
                cacheable = text.length();
            }
        }
        return new ProviderFormat.Usage(
                prefix.length() / CHARACTERS_PER_TOKEN,
                Math.min(cached, cacheable) / CHARACTERS_PER_TOKEN,
                cacheable / CHARACTERS_PER_TOKEN,
                1 + (message.text() + message.calls()).length() / CHARACTERS_PER_TOKEN);
    }
}
