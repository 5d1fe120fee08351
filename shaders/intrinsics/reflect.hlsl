T test(T incident, T normal) { return reflect(incident, normal); }
