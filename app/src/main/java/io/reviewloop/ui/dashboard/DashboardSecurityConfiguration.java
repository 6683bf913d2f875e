package io.reviewloop.ui.dashboard;

import io.reviewloop.access.RequesterInterceptor;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.context.RequestAttributeSecurityContextRepository;
import org.springframework.security.web.csrf.CsrfTokenRequestAttributeHandler;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;
import org.springframework.security.web.savedrequest.HttpSessionRequestCache;
import org.springframework.security.web.savedrequest.RequestCache;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Requires a session for every page but sign-in, and a CSRF token on every form. Forbids other origins' content. */
@Configuration(proxyBeanMethods = false)
class DashboardSecurityConfiguration implements WebMvcConfigurer {
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /** Remembers the requested page with its filters, so that signing in leads back to it. */
    @Bean
    RequestCache savedRequests() {
        var cache = new HttpSessionRequestCache();

        cache.setRequestMatcher(request ->
                request.getMethod().equals("GET") && request.getRequestURI().matches(PageAddress.PATH_PATTERN));
        return cache;
    }

    @Bean
    SecurityFilterChain dashboard(
            HttpSecurity http, RequestCache savedRequests, SessionAuthenticator sessions, GitHubSignIn github) {
        if (github.app().isConfigured()) {
            http.oauth2Login(github::configure);
        }
        return http
                // Keep Spring's context out of the session. SessionAuthenticator's format survives an upgrade.
                .securityContext(
                        context -> context.securityContextRepository(new RequestAttributeSecurityContextRepository()))
                // Unmasked, an unchanged page has identical HTML. Masking protects only compressed responses.
                .csrf(csrf -> csrf.csrfTokenRequestHandler(new CsrfTokenRequestAttributeHandler()))
                .requestCache(cache -> cache.requestCache(savedRequests))
                .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives(CONTENT_SECURITY_POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
                .authorizeHttpRequests(requests -> requests.requestMatchers("/sign-in", "/assets/**", "/error")
                        .permitAll()
                        .anyRequest()
                        .access(RequesterInterceptor.authorizeWith(sessions::findRequester)))
                .exceptionHandling(failures -> failures.authenticationEntryPoint(
                                DashboardSecurityConfiguration::handleUnauthenticated)
                        .accessDeniedHandler(DashboardSecurityConfiguration::handleStaleForm))
                .logout(logout -> logout.logoutUrl("/sign-out").logoutSuccessUrl("/sign-in"))
                .build();
    }

    private static void handleUnauthenticated(
            HttpServletRequest request, HttpServletResponse response, RuntimeException cause) throws IOException {
        if (cause instanceof RequesterInterceptor.ProblemAuthenticationException outage) {
            request.setAttribute("explanation", outage.getMessage());
            response.sendError(HttpStatus.BAD_GATEWAY.value());
        } else {
            response.sendRedirect("/sign-in");
        }
    }

    /** A sign-in form becomes stale when another tab signs in, which is not an error. */
    private static void handleStaleForm(
            HttpServletRequest request, HttpServletResponse response, RuntimeException denied) throws IOException {
        if (request.getRequestURI().equals("/sign-in")) {
            response.sendRedirect("/sign-in");
        } else {
            response.sendError(HttpStatus.FORBIDDEN.value());
        }
    }

    @Override
    public void addResourceHandlers(ResourceHandlerRegistry registry) {
        registry.addResourceHandler("/assets/**").addResourceLocations("classpath:/dashboard/assets/");
    }
}
