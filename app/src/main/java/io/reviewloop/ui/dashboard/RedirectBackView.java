package io.reviewloop.ui.dashboard;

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

/** The response to a form: redirects to the page that the form was on, with a success or failure message. */
record RedirectBackView(String kind, String message) implements View {
    private static final Pattern DASHBOARD_URL =
            Pattern.compile("https?://[^/]+(" + PageAddress.PATH_PATTERN + "(?:\\?[\\w%&=+.,*-]*)?)");

    static RedirectBackView success(String message) {
        return new RedirectBackView("success", message);
    }

    static RedirectBackView failure(String message) {
        return new RedirectBackView("failure", message);
    }

    @Override
    public void render(@Nullable Map<String, ?> model, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Matcher page = DASHBOARD_URL.matcher(requireNonNullElse(request.getHeader(HttpHeaders.REFERER), ""));
        // The flash message goes to the first request for this URL, which must not be another open page's refresh.
        String target = UriComponentsBuilder.fromUriString(page.matches() ? page.group(1) : "/")
                .replaceQueryParam(PageAddress.AFTER_FORM, UUID.randomUUID())
                .build()
                .toUriString();
        RequestContextUtils.getOutputFlashMap(request).put(kind, PlainWords.nameOwnAgents(message));
        RequestContextUtils.saveOutputFlashMap(target, request, response);
        response.sendRedirect(target);
    }
}
