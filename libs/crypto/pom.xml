<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pqtrust</groupId>
    <artifactId>pqtrust</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>pqtrust-crypto</artifactId>
  <description>The algorithm catalogue, keys, and the Bouncy Castle engine</description>

  <properties>
    <java.version>17</java.version>
    <internal>false</internal>
    <!-- Only the optimising compiler has the fast arithmetic that RSA and the hashes need. -->
    <test.compiler.level>4</test.compiler.level>
    <!-- The tests compare with the JDK's own ML-DSA, ML-KEM and HKDF. -->
    <maven.compiler.testRelease>25</maven.compiler.testRelease>
  </properties>

  <dependencies>
    <!-- For the exceptions alone. -->
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
