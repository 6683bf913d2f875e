package io.reviewloop.worker.model;

import static io.reviewloop.platform.settings.SettingChecks.require;
import static io.reviewloop.platform.settings.SettingChecks.requireHttpUrl;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.settings.SettingText;
import jakarta.validation.constraints.Min;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code reviewloop.worker.model.*} settings.
 *
 * @param maxTokens the most input and output tokens of one task
 * @param maxOutputTokens the most tokens in one message of the model
 */
public record ModelSettings(
        @Nullable Provider provider,
        @DefaultValue("") String name,
        @DefaultValue("") String baseUrl,
        @DefaultValue("") String apiKey,
        @DefaultValue Price price,
        @Min(1) int maxTurns,
        @Min(1) int maxTokens,
        @Min(1) int maxOutputTokens,
        @DefaultValue Model triage,
        @DefaultValue Model fix,
        @DefaultValue Model recap,
        @DefaultValue Model secondOpinion) {

    public enum Provider {
        OPENAI("https://api.openai.com/v1", "OPENAI_API_KEY", 1),
        ANTHROPIC("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", 0.1);

        final String defaultUrl;
        final String keyVariable;

        /** The cost of a cached token as a share of the input price. OpenAI's varies by model, so none is deducted. */
        final double cachedShare;

        Provider(String defaultUrl, String keyVariable, double cachedShare) {
            this.defaultUrl = defaultUrl;
            this.keyVariable = keyVariable;
            this.cachedShare = cachedShare;
        }

        public static Provider inferFrom(String modelName, String baseUrl) {
            return baseUrl.isBlank() && modelName.strip().startsWith("claude") ? ANTHROPIC : OPENAI;
        }

        public String keyVariable() {
            return keyVariable;
        }
    }

    /** Dollars for a million tokens. */
    public record Price(
            @Nullable Double input,
            @Nullable Double cachedInput,
            @Nullable Double output) {
        void check(String setting) {
            require(
                    Stream.of(input, cachedInput, output)
                            .filter(Objects::nonNull)
                            .allMatch(each -> each >= 0 && Double.isFinite(each)),
                    setting,
                    "has an amount below zero. Give US dollars for a million tokens.");
            require(
                    (input == null) == (output == null) && (input != null || cachedInput == null),
                    setting,
                    "is incomplete. Set both input and output, or no price at all.");
        }
    }

    public record Model(
            @DefaultValue("") String name, @DefaultValue Price price) {}

    public boolean hasName() {
        return !name.isBlank();
    }

    /** A task that names another model does not get the general price, which is not that model's. */
    Model modelFor(Model task) {
        String chosen = (task.name().isBlank() ? name : task.name()).strip();
        return new Model(chosen, task.price().input() == null && chosen.equals(name.strip()) ? price : task.price());
    }

    /** Without a model of its own, the second opinion uses the judge's. */
    Model secondOpinionOrTriage() {
        return secondOpinion.name().isBlank() ? triage : secondOpinion;
    }

    Provider effectiveProvider() {
        return provider != null ? provider : Provider.inferFrom(name, baseUrl);
    }

    /** Anthropic's own tools take an address without {@code /v1}, and people copy either form. */
    String url() {
        if (baseUrl.isBlank()) {
            return effectiveProvider().defaultUrl;
        }
        String url = SettingText.stripTrailingSlashes(baseUrl.strip());
        boolean lacksVersion = effectiveProvider() == Provider.ANTHROPIC
                ? !url.endsWith("/v1")
                : URI.create(url).getPath().isEmpty();
        return lacksVersion ? url + "/v1" : url;
    }

    /** Returns the key, which is empty for a server that needs none. Throws a {@link Problem} if it is unusable. */
    String keyFrom(Map<String, String> environment) {
        String variable = effectiveProvider().keyVariable;
        String key = (apiKey.isBlank() ? environment.getOrDefault(variable, "") : apiKey).strip();
        if (key.isEmpty() && url().equals(effectiveProvider().defaultUrl)) {
            throw Problem.invalid(
                    "The model worker has no API key. Set %s, or set reviewloop.worker.model.base-url to a server that needs none."
                            .formatted(variable));
        }
        // Java's HTTP client would reject such a header with a message that quotes it.
        if (!key.matches("\\p{Graph}*")) {
            throw Problem.invalid(
                    "The model's API key holds a space or an unusual character. Check %s and reviewloop.worker.model.api-key."
                            .formatted(variable));
        }
        return key;
    }

    public void check(boolean needed) {
        require(
                !needed || hasName(),
                "worker.model.name",
                "is not set, but the model worker is to be used. Name a model that can call tools.");
        if (!baseUrl.isBlank()) {
            URI url = requireHttpUrl("worker.model.base-url", baseUrl);
            require(
                    url.getUserInfo() == null && url.getQuery() == null && url.getFragment() == null,
                    "worker.model.base-url",
                    "has a login or a query. Give only the server and its path.");
        }
        price.check("worker.model.price");
        triage.price().check("worker.model.triage.price");
        fix.price().check("worker.model.fix.price");
        recap.price().check("worker.model.recap.price");
        secondOpinion.price().check("worker.model.second-opinion.price");
    }

    @Override
    public String toString() {
        return "the settings of the model " + name;
    }
}
