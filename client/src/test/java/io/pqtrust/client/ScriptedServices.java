package io.pqtrust.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.AlgorithmEntry;
import io.pqtrust.api.ca.v1.AnswerEnrollmentRequest;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CreateEnrollmentRequest;
import io.pqtrust.api.ca.v1.Enrollment;
import io.pqtrust.api.ca.v1.GetAlgorithmRequest;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusResponse;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.RenewCertificateRequest;
import io.pqtrust.api.ca.v1.SurrenderCertificateRequest;
import io.pqtrust.api.kex.v1.AnswerLoginRequest;
import io.pqtrust.api.kex.v1.ConfirmExchangeRequest;
import io.pqtrust.api.kex.v1.ConfirmExchangeResponse;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.CreateLoginRequest;
import io.pqtrust.api.kex.v1.Delivery;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.kex.v1.ExchangeEvent;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.GetExchangeSignerRequest;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.PublishPrekeysRequest;
import io.pqtrust.api.kex.v1.ReceiveExchangeRequest;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserCertificate;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.client.internal.transport.Endpoint;
import io.pqtrust.client.internal.transport.EventQueue;
import io.pqtrust.client.internal.transport.Transport;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The services in memory, with real cryptography, for tests that need one to fail or to lie at a chosen moment. */
public final class ScriptedServices implements Transport {
    private static final Anchor ANCHORED =
            Anchor.newBuilder().setState(AnchorState.ANCHOR_STATE_ANCHORED).build();

    public final TestConsortium consortium = new TestConsortium();
    final Map<Serial, Registration> issued = new HashMap<>();
    final List<PqTrust> clients = new ArrayList<>();
    final List<Call> calls = new CopyOnWriteArrayList<>();
    Anchor anchor = ANCHORED;
    Duration validity = Duration.ofDays(30);
    String kexUrl = "";

    private final Map<String, UnaryOperator<Supplier<Message>>> scripts = new HashMap<>();
    private final Map<ByteString, Message> renewals = new HashMap<>();
    private final Map<String, Message> replies = new HashMap<>();
    private final Map<String, Challenge> challenges = new HashMap<>();
    final Map<Serial, Registration> kemOf = new HashMap<>();
    private final Map<String, Exchange> exchanges = new HashMap<>();

    final Map<Serial, SignedPrekeys> batches = new HashMap<>();
    final Map<Serial, Deque<PrekeyId>> unspent = new HashMap<>();
    private final Map<PrekeyId, Signed> batchOf = new HashMap<>();
    private final Map<Serial, Integer> spentSinceBatch = new HashMap<>();
    private final Map<Serial, SignedPrekeys> fallbacks = new HashMap<>();
    final Deque<Consumer<EventQueue<ExchangeEvent>>> streams = new ArrayDeque<>();
    final List<Message> streamRequests = new ArrayList<>();

    record Call(String operation, Map<String, String> headers) {}

    private record Challenge(CertificateRequest request, ByteString answer) {}

    public PqTrust client(PqTrustBuilder settings) {
        var client = new PqTrust(settings.settings(), settings.wallets(), this);
        clients.add(client);
        return client;
    }

    /** Fails the operation before it takes effect. */
    void refuse(String operation, Supplier<PqTrustException> failure) {
        scripts.put(operation, honest -> () -> {
            throw failure.get();
        });
    }

    /** Lets the operation take effect, and then changes or loses its answer. */
    public <R extends Message> void alter(String operation, Class<R> type, UnaryOperator<R> change) {
        scripts.put(operation, honest -> () -> change.apply(type.cast(honest.get())));
    }

    static PqTrustException lost() {
        return new UnreachableException("the connection broke", null).inDoubt(true);
    }

    void behave() {
        scripts.clear();
        anchor = ANCHORED;
    }

    void forgetChallenges() {
        challenges.clear();
    }

    List<Call> callsTo(String operation) {
        return calls.stream().filter(call -> call.operation.equals(operation)).toList();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <Q extends Message, R extends Message> R call(
            Endpoint endpoint,
            MethodDescriptor<Q, R> method,
            Q request,
            Map<String, String> headers,
            Duration timeout) {
        String operation = method.getBareMethodName();
        calls.add(new Call(operation, Map.copyOf(headers)));
        String key = headers.get("idempotency-key");
        Supplier<Message> honest = () -> key == null ? serve(request) : once(key, request);
        return (R) scripts.getOrDefault(operation, UnaryOperator.identity())
                .apply(honest)
                .get();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <Q extends Message, R extends Message> void stream(
            Endpoint endpoint,
            MethodDescriptor<Q, R> method,
            Q request,
            Map<String, String> headers,
            EventQueue<R> events) {
        streamRequests.add(request);
        streams.remove().accept((EventQueue<ExchangeEvent>) events);
    }

    /** The oldest one-time prekeys that the caller does not hold. */
    List<PrekeyOffer> offers(Serial kem, int count, List<String> held, List<String> known) {
        return unspent.getOrDefault(kem, new ArrayDeque<>()).stream()
                .filter(id -> !held.contains(id.toString()))
                .limit(count)
                .map(id -> {
                    Signed batch = batchOf.get(id);
                    var offer =
                            PrekeyOffer.newBuilder().setId(id.bytes()).setBatchHash(Sha256.hex(batch.toByteArray()));
                    return (known.contains(offer.getBatchHash()) ? offer : offer.setBatch(batch)).build();
                })
                .toList();
    }

    private Exchange accept(CreateExchangeRequest request) {
        SealedEnvelope envelope = SealedEnvelope.of(request.getEnvelope());
        String id = envelope.id().toString();
        var answer = Exchange.newBuilder().setId(id).setAnchor(anchor);
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            Serial kem = Serial.parse(entry.getRecipient().getSerial());
            Optional<PrekeyId> prekey =
                    PrekeyId.in(entry).filter(used -> anchor.equals(ANCHORED) && !entry.getFallback());
            if (prekey.isPresent() && !unspent.get(kem).remove(prekey.get())) {
                throw new RefusedException(ProblemCode.PREKEY_SPENT, "spent");
            }
            spentSinceBatch.merge(kem, 1, Integer::sum);
            if (request.getNextPrekeys()) {
                answer.addAllNextPrekeys(offers(kem, 1, request.getHeldPrekeysList(), request.getKnownList()));
            }
        }
        exchanges.put(
                id,
                Exchange.newBuilder()
                        .setId(id)
                        .setEnvelope(request.getEnvelope())
                        .build());
        return answer.build();
    }

    private Delivery deliver(ReceiveExchangeRequest request) {
        Exchange exchange = exchange(request.getId());
        SealedEnvelope envelope = SealedEnvelope.of(exchange.getEnvelope());
        User sender = leavingOut(request.getKnownList(), user(envelope.sender().serial()));
        PrekeyStock stock = stock(
                Serial.parse(envelope.content().getEntries(0).getRecipient().getSerial()));
        return Delivery.newBuilder()
                .setExchange(exchange)
                .setEvidence(sender.getEvidence())
                .setEvidenceHash(sender.getEvidenceHash())
                .setPrekeysLow(2 * stock.getMostSpent() >= stock.getShare())
                .build();
    }

    /** Each answer here has new heartbeats, so the hash is of all but those. */
    private static User leavingOut(List<String> known, User user) {
        String hash = Sha256.hex(
                user.getEvidence().toBuilder().clearHeartbeats().build().toByteArray());
        User.Builder named = user.toBuilder().setEvidenceHash(hash);
        return (known.contains(hash) ? named.clearEvidence() : named).build();
    }

    private synchronized Message once(String idempotencyKey, Message request) {
        return replies.computeIfAbsent(idempotencyKey, unused -> serve(request));
    }

    private PrekeyStock stock(Serial kem) {
        var stock = PrekeyStock.newBuilder();
        if (batches.containsKey(kem)) {
            unspent.get(kem).forEach(id -> stock.addAvailable(id.bytes()));
            stock.setShare(batches.get(kem).content().getShare())
                    .setMostSpent(spentSinceBatch.getOrDefault(kem, 0))
                    .setAnchor(anchor);
        }
        if (fallbacks.containsKey(kem)) {
            stock.getFallbackBuilder()
                    .setId(fallbacks.get(kem).fallback().orElseThrow().bytes());
        }
        return stock.build();
    }

    private synchronized Message serve(Message message) {
        Instant now = consortium.now();
        Instant from = now.minusSeconds(3600);
        Instant until = now.plus(validity);
        if (message instanceof GetAlgorithmRequest) {
            return AlgorithmEntry.newBuilder()
                    .setIssuable(Verification.newBuilder().setValid(true))
                    .build();
        }
        if (message instanceof IssueCertificateRequest request) {
            CertificateRequest csr = CertificateRequest.decode(request.getCsr().toByteArray());
            return show(consortium
                    .issuer()
                    .issue(CertificateDraft.identity(csr.subject(), csr.publicKey(), UUID.randomUUID(), from, until)));
        } else if (message instanceof RenewCertificateRequest request) {
            var old = issued.get(Serial.parse(request.getSerial())).certificate();
            var key = CertificateRequest.decode(request.getCsr().toByteArray()).publicKey();
            return renewals.computeIfAbsent(
                    request.getCsr(),
                    first -> show(consortium
                            .issuer()
                            .issue(CertificateDraft.identity(
                                    old.subject(), key, old.userId().orElseThrow(), from, until))));
        } else if (message instanceof SurrenderCertificateRequest request) {
            return show(issued.get(Serial.parse(request.getSerial())));
        } else if (message instanceof CreateEnrollmentRequest request) {
            return challenge(CertificateRequest.decode(request.getCsr().toByteArray()));
        } else if (message instanceof AnswerEnrollmentRequest request) {
            Challenge challenge = challenges.remove(request.getId());
            if (challenge == null || !challenge.answer.equals(request.getAnswer())) {
                throw new RefusedException(ProblemCode.UNKNOWN_CHALLENGE, "no such challenge");
            }
            Registration owner =
                    issued.get(challenge.request.possessor().orElseThrow().serial());
            Registration kem = consortium
                    .issuer()
                    .issue(CertificateDraft.kem(owner.certificate(), challenge.request.publicKey(), from, until))
                    .boundTo(owner);
            kemOf.put(owner.ref().serial(), kem);
            return show(kem);
        } else if (message instanceof GetCertificateRequest request) {
            return show(issued.get(Serial.parse(request.getSerial())));
        } else if (message instanceof GetCertificateStatusRequest request) {
            return GetCertificateStatusResponse.newBuilder()
                    .setKexUrl(kexUrl)
                    .setCertificate(show(issued.get(Serial.parse(request.getSerial()))))
                    .setConsortium(consortium.id())
                    .build();
        } else if (message instanceof CreateLoginRequest request) {
            return Login.newBuilder()
                    .setId(UUID.randomUUID().toString())
                    .setAudience(request.getAudience())
                    .setService(request.getService())
                    .setExpiresAt(Timestamps.of(consortium.now().plusSeconds(120)))
                    .setConsortium(consortium.id())
                    .build();
        } else if (message instanceof AnswerLoginRequest request) {
            return UserToken.newBuilder()
                    .setToken(request.getId())
                    .setExpiresAt(Timestamps.of(now.plusSeconds(900)))
                    .build();
        } else if (message instanceof FindUsersRequest request) {
            var found = FindUsersResponse.newBuilder();
            kemOf.forEach((serial, kem) -> {
                if (NameQuery.parse(request.getSubject())
                        .matches(kem.certificate().subject())) {
                    found.addUsersBuilder()
                            .setSerial(serial.toString())
                            .setSubject(kem.certificate().subject().toString());
                }
            });
            return found.build();
        } else if (message instanceof GetUserRequest request) {
            User user = leavingOut(request.getKnownList(), user(Serial.parse(request.getSerial())));
            return user.toBuilder()
                    .addAllPrekeys(offers(
                            Serial.parse(user.getKem().getSerial()),
                            request.getPrekeys(),
                            request.getHeldPrekeysList(),
                            request.getKnownList()))
                    .build();
        } else if (message instanceof PublishPrekeysRequest request) {
            SignedPrekeys batch = SignedPrekeys.of(request.getBatch());
            Serial kem = batch.holder().serial();
            if (batch.content().getReplaces()) {
                fallbacks.remove(kem);
            }
            batch.fallback().ifPresent(id -> fallbacks.put(kem, batch));
            if (!batch.restocks()) {
                return stock(kem);
            }
            if (batches.put(kem, batch) == null || batch.content().getReplaces()) {
                unspent.put(kem, new ArrayDeque<>());
            }
            unspent.get(kem).addAll(batch.oneTime());
            batch.ids().forEach(id -> batchOf.put(id, batch.signed()));
            spentSinceBatch.remove(kem);
            return stock(kem);
        } else if (message instanceof GetPrekeyStockRequest request) {
            return stock(Serial.parse(request.getSerial()));

        } else if (message instanceof GetExchangeSignerRequest request) {
            return user(Serial.parse(request.getSerial())).getEvidence();
        } else if (message instanceof ConfirmExchangeRequest request) {
            exchanges.compute(
                    request.getId(),
                    (id, exchange) -> exchange.toBuilder()
                            .addRecipients(ExchangeRecipient.newBuilder()
                                    .addDevices(ExchangeDevice.newBuilder().setConfirmation(request.getConfirmation())))
                            .build());
            return ConfirmExchangeResponse.getDefaultInstance();
        } else if (message instanceof CreateExchangeRequest request) {
            return accept(request);
        } else if (message instanceof ReceiveExchangeRequest request) {
            return deliver(request);
        }
        return exchange(((GetExchangeRequest) message).getId());
    }

    Exchange exchange(String id) {
        return exchanges.get(id).toBuilder().setAnchor(anchor).build();
    }

    User user(Serial serial) {
        Registration kem = kemOf.get(serial);
        return User.newBuilder()
                .setKem(UserCertificate.newBuilder()
                        .setSerial(kem.ref().serial().toString()))
                .setEvidence(
                        consortium.evidence(new TestUser(consortium.issuer(), issued.get(serial), null, kem, null)))
                .build();
    }

    private Enrollment challenge(CertificateRequest request) {
        Encapsulation secret = request.publicKey().encapsulate();
        String id = UUID.randomUUID().toString();
        challenges.put(
                id,
                new Challenge(
                        request, ByteString.copyFrom(request.challengeAnswer(secret.secret(), secret.ciphertext()))));
        return Enrollment.newBuilder()
                .setId(id)
                .setCiphertext(ByteString.copyFrom(secret.ciphertext()))
                .build();
    }

    Certificate show(Registration certificate) {
        issued.put(certificate.ref().serial(), certificate);
        return Certificate.newBuilder()
                .setSerial(certificate.ref().serial().toString())
                .setAnchor(anchor)
                .setPem(Pem.encode(List.of(
                        certificate.certificate(),
                        consortium.issuer().certificate(),
                        consortium.root().certificate())))
                .build();
    }

    @Override
    public void close() {}
}
