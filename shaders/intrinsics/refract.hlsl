T test(T incident, T normal, float ratio) { return refract(incident, normal, ratio); }
