package io.pqtrust.ca.issuer;

import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerState;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Describes an issuer with its policy and its keys. */
@Component
final class IssuerViews {
    private final Issuers issuers;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final CertificateViews views;

    IssuerViews(Issuers issuers, CertificateStore store, CaRegistry registry, CertificateViews views) {
        this.issuers = issuers;
        this.store = store;
        this.registry = registry;
        this.views = views;
    }

    IssuerDetails describe(String name, CallContext call) {
        return describe(name, stored -> views.describe(stored, call), call);
    }

    /** Leaves the chain out, for a list. */
    IssuerDetails summarise(String name, CallContext call) {
        return describe(name, stored -> views.summarise(stored, call), call);
    }

    private IssuerDetails describe(
            String name, Function<StoredCertificate, io.pqtrust.api.ca.v1.Certificate> view, CallContext call) {
        Issuers.Row row = issuers.row(name, call);
        var details = IssuerDetails.newBuilder()
                .setName(name)
                .setPolicy(row.policy())
                .setGeneration(row.keys().size())
                .setState(
                        row.retired()
                                ? IssuerState.ISSUER_STATE_RETIRED
                                : row.keys().isEmpty()
                                        ? IssuerState.ISSUER_STATE_WAITING
                                        : IssuerState.ISSUER_STATE_ACTIVE);
        row.current()
                .map(serial -> store.get(serial, call))
                .ifPresent(current -> details.setCertificate(view.apply(current))
                        .setRootListed(registry.isListed(current.registration(), call))
                        .setExternal(!current.registration().isRoot()
                                && current.metadata().authority().equals(current.serial())));
        row.keys().stream()
                .limit(Math.max(0, row.keys().size() - 1))
                .forEach(key -> details.addEarlier(views.summarise(store.get(key, call), call)));
        row.waiting().ifPresent(waiting -> details.setCsr(waiting.request().pem()));
        return details.build();
    }
}
