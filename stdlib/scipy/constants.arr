"""Physical constants in SI units, from CODATA 2022."""
import math

pi = math.pi
golden = (1 + 5**0.5) / 2
golden_ratio = golden

# These define the units.
c = 299792458.0
h = 6.62607015e-34
e = 1.602176634e-19
k = 1.380649e-23
N_A = 6.02214076e23
g = 9.80665
zero_Celsius = 273.15

# These follow from them.
hbar = h / (2 * pi)
R = N_A * k
sigma = 5.6703744191844314e-08
Wien = 0.0028977719551851727
eV = e

# These are measured.
G = 6.6743e-11
mu_0 = 1.25663706127e-06
epsilon_0 = 8.8541878188e-12
alpha = 0.0072973525643
Rydberg = 10973731.568157
m_e = 9.1093837139e-31
m_p = 1.67262192595e-27
m_n = 1.67492750056e-27
m_u = 1.66053906892e-27

speed_of_light = c
Planck = h
elementary_charge = e
electron_volt = eV
Boltzmann = k
Avogadro = N_A
gas_constant = R
Stefan_Boltzmann = sigma
gravitational_constant = G
fine_structure = alpha
electron_mass = m_e
proton_mass = m_p
neutron_mass = m_n
atomic_mass = m_u
u = m_u
