package io.reviewloop.dashboard;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.servlet.View;
import org.springframework.web.servlet.support.RequestContextUtils;
import org.springframework.web.util.UriComponentsBuilder;

/** A form's answer: back to the page that it was on, with a word on how it went. */
final class Back implements View {
    private static final Pattern OWN_PAGE =
            Pattern.compile("https?://[^/]+(/(?:loops/\\d+|notifications|guard|tokens)?(?:\\?[\\w%&=+.*-]*)?)");

    private final String kind;
    private final String message;

    private Back(String kind, String message) {
        this.kind = kind;
        this.message = message;
    }

    static Back success(String message) {
        return new Back("success", message);
    }

    static Back failure(String message) {
        return new Back("failure", message);
    }

    @Override
    public void render(@Nullable Map<String, ?> model, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Matcher page = OWN_PAGE.matcher(requireNonNullElse(request.getHeader(HttpHeaders.REFERER), ""));
        // The message goes to the first request that matches the redirect, which must not be some open page's refresh.
        String target = UriComponentsBuilder.fromUriString(page.matches() ? page.group(1) : "/")
                .replaceQueryParam("after", UUID.randomUUID())
                .build()
                .toUriString();
        RequestContextUtils.getOutputFlashMap(request).put(kind, message);
        RequestContextUtils.saveOutputFlashMap(target, request, response);
        response.sendRedirect(target);
    }
}
